"""The trained models and their card, installed as `engine.weights`."""
