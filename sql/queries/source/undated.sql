SELECT count(*) FROM hubbub_internal.source() WHERE hubbub_stamp IS NULL
