SELECT file, size, digest FROM hubbub_internal.import_ends
