SELECT current_database(), current_connection_id()
