"""The SQLite file that holds runs, verdicts, calls and corrections."""
