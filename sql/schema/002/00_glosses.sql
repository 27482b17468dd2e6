-- A gloss that is not sure is left out. DuckDB alters a column only before its table's rows change.
ALTER TABLE viewpoints ALTER COLUMN label_en DROP NOT NULL;
ALTER TABLE viewpoints ALTER COLUMN keywords_en DROP NOT NULL;
ALTER TABLE viewpoint_topics ALTER COLUMN keywords_en DROP NOT NULL;
