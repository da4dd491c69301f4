"""The review app: pages for people, and a JSON API that the pages and other programs call."""
