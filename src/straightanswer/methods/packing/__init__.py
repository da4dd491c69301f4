"""The parts of `packed`: building a request from many items, and reading its reply."""
