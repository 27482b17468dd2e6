CREATE OR REPLACE TEMP TABLE hubbub_whole AS
SELECT id, arg_max(text, strlen(text)) AS text FROM hubbub_verdicts WHERE verdict = 'whole' GROUP BY id;

UPDATE hubbub_staged SET text = whole.text FROM hubbub_whole AS whole WHERE hubbub_staged.id = whole.id;
UPDATE main.tweets SET text = whole.text FROM hubbub_whole AS whole WHERE tweets.id::VARCHAR = whole.id;
