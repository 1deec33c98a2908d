"""Crew specs, the two planners, the run graph, and the use cases that every way in calls."""
