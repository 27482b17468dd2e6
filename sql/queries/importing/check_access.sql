SELECT 1 FROM glob($path) LIMIT 1;
