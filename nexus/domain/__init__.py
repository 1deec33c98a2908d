"""The trade, as pure functions over immutable records."""
