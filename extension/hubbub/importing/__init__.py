"""Reading exports into the table `tweets`: find, read, map, stage, settle, store."""
