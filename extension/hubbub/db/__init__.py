"""Running SQL, installing Hubbub's objects, and transactions. Nothing here knows of tweets."""
