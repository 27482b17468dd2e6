SET allowed_paths = CAST($paths AS VARCHAR[]);
SET allowed_directories = CAST($folders AS VARCHAR[]);
SET allowed_configs = ['TimeZone', 'enable_progress_bar_print'];
SET autoinstall_known_extensions = false;
SET autoload_known_extensions = false;
SET enable_external_access = false;
SET lock_configuration = true
