"""`python -m ingest [BASE [PATH...]]` is `nexus ingest`. With no arguments it indexes every base again."""

import sys

from cli.main import main

if __name__ == "__main__":
    sys.argv.insert(1, "ingest")
    main()
