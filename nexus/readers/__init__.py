"""Users' files to typed rows, with their locations."""
