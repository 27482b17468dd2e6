SELECT id, created_at, text, author, lang, retweet_of FROM hubbub_internal.tweets_between($start, $end)
