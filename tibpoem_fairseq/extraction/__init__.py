"""Finding the stanzas in a text."""
