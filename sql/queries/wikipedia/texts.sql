SELECT text FROM hubbub_internal.source()
