"""Sources into the database and the search index."""
