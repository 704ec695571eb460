"""Moved to `engine.edits`."""

from engine.edits import *  # noqa: F403
