"""Outside systems. Only the gate's executor imports what writes to them."""
