-- Sheets and the members of a zip file are recorded under the file's path.
SELECT count(*) > 0
FROM main.import_files
WHERE
    (file = $path OR starts_with(file, $path || '/') OR starts_with(file, $path || ' ['))
    AND epoch_ns(imported_at) > $nanoseconds
    AND imported + duplicates + rejected > 0
