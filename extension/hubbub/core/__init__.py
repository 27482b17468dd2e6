"""How a `CALL` runs, whatever the procedure: its arguments, transaction, SQL and record."""
