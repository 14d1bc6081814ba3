"""Words and their meanings: the glossary, topics in three languages, glosses and poetic synonyms."""
