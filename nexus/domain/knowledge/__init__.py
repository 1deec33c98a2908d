"""Documents, the chunks that they are cut into, and what may be said on their strength."""
