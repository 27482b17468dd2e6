SELECT file, count(*) FROM hubbub_staged GROUP BY file;
