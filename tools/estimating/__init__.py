"""The tools of the estimating crew."""
