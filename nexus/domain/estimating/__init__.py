"""From a bill of quantities and a price list to a quote."""
