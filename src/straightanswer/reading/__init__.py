"""From files to exchanges."""
