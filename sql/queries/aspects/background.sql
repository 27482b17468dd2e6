SELECT text FROM hubbub_internal.tweets_between($start, $end)
