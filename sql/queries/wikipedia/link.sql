SELECT list_first(hubbub_internal.link_mentions(mentions)).title FROM tweet_mentions ORDER BY tweet
