"""Finding stanzas on a subject, in a library made from books or in the anthology."""
