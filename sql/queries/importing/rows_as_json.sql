SELECT to_json(hubbub_row)::VARCHAR AS raw, NULL::VARCHAR AS fault FROM {relation} AS hubbub_row
