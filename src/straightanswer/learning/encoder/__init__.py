"""Training the small encoder that `local` runs."""
