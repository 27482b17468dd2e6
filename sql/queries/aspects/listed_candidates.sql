SELECT phrase, lang, diversity, uniqueness, burstiness, tweets, other_tweets, expected, label
FROM candidates
ORDER BY diversity DESC, phrase, lang
