SET SESSION TimeZone = 'UTC';
SET enable_progress_bar_print = false;
SELECT current_connection_id()
