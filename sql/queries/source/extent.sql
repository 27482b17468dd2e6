SELECT min(created_at), max(created_at) FROM hubbub_internal.tweets_between($start, $end)
