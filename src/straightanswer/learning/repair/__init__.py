"""Improving a prompt from its mistakes."""
