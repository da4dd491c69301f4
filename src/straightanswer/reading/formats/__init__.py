"""One small reader per transcript format."""
