"""Ranks crops of a photo and explains them."""
