CREATE OR REPLACE MACRO use_tweets(
    source, id := NULL, created_at := NULL, text := NULL, author := NULL, lang := NULL, retweet_of := NULL
) AS TABLE
FROM hubbub_internal.call(
    'use_tweets',
    {
        'source': source, 'id': id, 'created_at': created_at, 'text': text,
        'author': author, 'lang': lang, 'retweet_of': retweet_of
    },
    NULL::STRUCT(
        source VARCHAR, id VARCHAR, created_at VARCHAR, text VARCHAR,
        author VARCHAR, lang VARCHAR, retweet_of VARCHAR
    )
);
COMMENT ON MACRO TABLE use_tweets IS 'Reads tweets from another table or view from now on. Each named argument is one of its columns, or an expression over them. use_tweets(''tweets'') goes back to the default.';
