"""Pictures of what the network saw."""
