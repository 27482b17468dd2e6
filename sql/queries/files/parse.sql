SELECT json_serialize_sql(CAST($query AS VARCHAR))
