"""The public functions, one module per job."""
