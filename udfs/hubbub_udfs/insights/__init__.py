"""Spikes, gaps in collection, and the words behind them."""
