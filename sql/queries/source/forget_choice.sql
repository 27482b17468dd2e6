DROP VIEW IF EXISTS hubbub_internal.chosen_tweets
