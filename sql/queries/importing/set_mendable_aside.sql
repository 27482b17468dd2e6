-- Lines that mended_lines.sql will stage anew no longer count as records.
UPDATE hubbub_staged
SET reason = 'blank'
WHERE file = $file AND reason = 'not valid JSON' AND json_valid(hubbub_whole_characters(record));
