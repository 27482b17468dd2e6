"""Scanning the tweets on a Dask cluster, a file to each task. Needs the `cluster` extra."""
