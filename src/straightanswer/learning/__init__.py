"""Learning from labelled data."""
