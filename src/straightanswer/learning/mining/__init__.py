"""Worked examples, picked from what a method got right and wrong."""
