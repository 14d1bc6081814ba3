"""From files to stanzas, topics and splits."""
