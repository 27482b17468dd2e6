CREATE TABLE IF NOT EXISTS hubbub_server.{name} ({columns})
