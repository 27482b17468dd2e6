CREATE OR REPLACE MACRO import_tweets(
    path,
    id := NULL, created_at := NULL, text := NULL, author := NULL, lang := NULL, retweet_of := NULL,
    encoding := NULL, timezone := NULL, date_format := NULL, year := NULL
) AS TABLE
FROM hubbub_internal.call(
    'import_tweets',
    {
        'path': path, 'id': id, 'created_at': created_at, 'text': text,
        'author': author, 'lang': lang, 'retweet_of': retweet_of,
        'encoding': encoding, 'timezone': timezone, 'date_format': date_format, 'year': year
    },
    NULL::STRUCT(imported BIGINT, duplicates BIGINT, rejected BIGINT)
);
COMMENT ON MACRO TABLE import_tweets IS 'Appends a file, folder, zip or tar file or glob of exports, or a list of those, to the table tweets, in one transaction. The arguments id to retweet_of name columns, though created_at may be one date for files that have none; the others state what a file leaves open. Records that cannot be read go to import_rejects.';
