"""Hubbub's SQL files, shipped as package data."""
