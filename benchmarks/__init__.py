"""Times Recomposer beside its peers. docs/speed.md gives the method."""

import os

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # as the engine does, for the yardsticks that run without it
