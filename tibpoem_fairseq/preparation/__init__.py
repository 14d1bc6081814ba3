"""From stanzas to a data-bin folder."""
