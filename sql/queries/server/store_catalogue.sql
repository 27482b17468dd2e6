BEGIN;
DELETE FROM hubbub_server.hubbub_own.columns;
INSERT INTO hubbub_server.hubbub_own.columns BY NAME FROM served_columns;
DELETE FROM hubbub_server.hubbub_own.procedures;
INSERT INTO hubbub_server.hubbub_own.procedures
SELECT name, comment FROM hubbub_internal.objects WHERE is_macro AND list_contains($procedures, name);
COMMIT
