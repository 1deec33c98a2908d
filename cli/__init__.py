"""The `nexus` command, and the `run_crew` script behind `crewai run`."""
