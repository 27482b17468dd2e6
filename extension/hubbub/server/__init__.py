"""`hubbub serve`: a database's results and analyses over the MySQL wire protocol."""
