-- The model that use_encoder chose. Without a row, meaning comes from the shipped vectors.
CREATE TABLE hubbub_internal.encoder (model VARCHAR NOT NULL);

-- What each model made of each text, so that nothing is encoded twice.
CREATE TABLE hubbub_internal.embeddings (
    model VARCHAR NOT NULL,
    text_hash UUID NOT NULL, -- MD5; the text itself is not kept
    embedding BLOB NOT NULL -- a unit vector, as little-endian float16
);
