"""PDF files: from placed words to reading order, paragraphs, headings and tables."""
