"""Reading files, folders and archives as text."""
