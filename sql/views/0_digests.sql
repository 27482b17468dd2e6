-- 60 bits of a text's MD5, which unlike hash() is the same in every version of DuckDB.
CREATE OR REPLACE MACRO hubbub_internal.digest(text) AS CAST('0x' || left(md5(text), 15) AS BIGINT);

-- Of the source's texts with a result row's id and time, whether one is the row's own. A row from
-- format 1 has no digest, and so gets a text only where there is no other.
CREATE OR REPLACE MACRO hubbub_internal.is_own_text(text_digest, text, is_only_text) AS
if(text_digest IS NULL, is_only_text, text_digest = hubbub_internal.digest(text));
