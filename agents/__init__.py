"""Agent specs, their prompts, and the CrewAI adapter over the model gateway."""
