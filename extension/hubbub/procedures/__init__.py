"""One module for each procedure, named like its macro in `sql/procedures`.

`run(session, **arguments)` gets arguments already checked against its annotations, runs in one
transaction, and returns its rows as an Arrow table or a list of dicts. A module that sets
`OWN_TRANSACTION = True` calls `session.transaction()` itself, or `session.begin()` if it only
reads.
"""
