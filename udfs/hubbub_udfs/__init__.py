"""Hubbub's kernels: arrays in, arrays out. Nothing here imports duckdb or hubbub."""
