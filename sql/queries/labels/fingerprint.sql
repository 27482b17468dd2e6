SELECT count(*) || ':' || hubbub_internal.checksum(hash(hubbub_row))
FROM {relation} AS hubbub_row
