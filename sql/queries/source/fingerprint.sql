SELECT count(*), hubbub_internal.checksum(hubbub_hash_all)
FROM hubbub_internal.tweets_between($start, $end)
WHERE hubbub_position <= $last
