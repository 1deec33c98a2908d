"""Word documents, read from their XML since numbering, text boxes and revisions are found only there."""
