FROM main.entity_tweets($entity, $period, timezone := $timezone)
ORDER BY created_at, id, text, author, lang, retweet_of
