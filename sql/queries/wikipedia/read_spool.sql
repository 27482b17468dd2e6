-- A `name` is a title as MediaWiki looks it up, and a redirect's `target` is another page's name.
CREATE TEMP VIEW dumped_pages AS FROM read_parquet({pages});
CREATE TEMP VIEW dumped_links AS FROM read_parquet({links});
CREATE TEMP VIEW dumped_language_links AS FROM read_parquet({language_links});
CREATE TEMP TABLE mentioned AS SELECT DISTINCT key FROM read_parquet({mentions});
