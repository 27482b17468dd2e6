INSERT INTO {table} BY NAME FROM new_rows
