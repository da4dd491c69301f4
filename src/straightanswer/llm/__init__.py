"""Calls to language models: providers, retries, budget, cache and batches."""
