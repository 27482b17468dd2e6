SELECT json_serialize_sql(CAST($sql AS VARCHAR), skip_null := true, skip_empty := true)
