SELECT is_macro, name, comment FROM hubbub_internal.objects
