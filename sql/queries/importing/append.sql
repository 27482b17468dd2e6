INSERT INTO main.tweets BY NAME SELECT {columns} FROM hubbub_staged;
