"""The panels around the photo."""
