ALTER TABLE hubbub_internal.entities ADD COLUMN query VARCHAR;
ALTER TABLE hubbub_internal.entities ADD COLUMN parent VARCHAR;
ALTER TABLE hubbub_internal.entities ADD COLUMN filter VARCHAR;
ALTER TABLE hubbub_internal.entities ADD COLUMN filter_columns VARCHAR[];
ALTER TABLE hubbub_internal.entities ADD COLUMN examples VARCHAR[];
ALTER TABLE hubbub_internal.entities ADD COLUMN counterexamples VARCHAR[];
ALTER TABLE hubbub_internal.entities ADD COLUMN topic BLOB; -- what was learnt from those
ALTER TABLE hubbub_internal.entities ADD COLUMN threshold DOUBLE;
