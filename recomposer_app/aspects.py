"""Moved to `engine.edits.aspects`."""

from engine.edits.aspects import *  # noqa: F403
