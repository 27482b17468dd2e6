"""Turn MySQL's SQL, DuckDB's, or a mixture of the two into DuckDB's.

What MySQL would do with an operator or function depends on the types of its arguments, so the
statement is translated bottom up, and DuckDB is asked for the type of each column. Every operator
and function that MySQL has is either given its meaning there or refused.
"""

# The in-memory database that holds MySQL's catalogue and functions.
MYSQL = "hubbub_server"
