"""What CrewAI must be told before it is imported."""

import os
from pathlib import Path


def prepare_crewai(storage: Path) -> None:
    """Nothing leaves the machine, and nothing is stored outside the workspace."""
    os.environ.update(
        CREWAI_DISABLE_TELEMETRY="true",
        CREWAI_DISABLE_TRACKING="true",
        CREWAI_TRACING_ENABLED="false",
        CREWAI_DISABLE_VERSION_CHECK="true",
        CREWAI_STORAGE_DIR=str(storage),
        ANONYMIZED_TELEMETRY="False",
    )
