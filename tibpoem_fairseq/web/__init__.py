"""The writing studio: one page and its JSON API."""
