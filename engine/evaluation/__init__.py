"""Metrics, and the protocols that give the published figures."""
