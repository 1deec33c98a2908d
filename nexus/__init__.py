"""Everything that needs neither CrewAI nor Chroma."""
