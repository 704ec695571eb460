"""Data sets, losses and the recipes that make the shipped weights."""
