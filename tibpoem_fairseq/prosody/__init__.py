"""Rules of verse: metre, feet, particles and stanza edges."""
