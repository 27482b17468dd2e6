SELECT json_deserialize_sql(CAST($parsed AS JSON))
