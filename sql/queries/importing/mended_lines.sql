SELECT hubbub_whole_characters(record) AS raw, NULL::VARCHAR AS fault
FROM hubbub_staged
WHERE file = $file AND reason = 'blank'
