BEGIN;
DELETE FROM hubbub_server.served.columns;
INSERT INTO hubbub_server.served.columns BY NAME FROM served_columns;
DELETE FROM hubbub_server.served.procedures;
INSERT INTO hubbub_server.served.procedures
SELECT name, comment FROM hubbub_internal.objects WHERE is_macro AND list_contains($procedures, name);
COMMIT
