"""Running a method over input, from flags or from a config file."""
