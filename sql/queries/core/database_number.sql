SELECT hubbub_database()
