DELETE FROM hubbub_internal.format;
INSERT INTO hubbub_internal.format VALUES ($version, $digest);
DELETE FROM hubbub_internal.objects;
INSERT INTO hubbub_internal.objects FROM installed;
