"""The photo and what is drawn over it."""
