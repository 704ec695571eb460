"""Trains the view adjuster and SAMP-Net. docs/training.md explains each stage."""
