"""Any file of rows and columns, whatever it is about: its cells, header, amounts and dates."""
