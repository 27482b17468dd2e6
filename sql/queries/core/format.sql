SELECT version, code_digest FROM hubbub_internal.format
