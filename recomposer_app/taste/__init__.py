"""Choosing a taste, and the dialog that learns, shows, renames and deletes them."""

from recomposer_app.taste.chooser import TasteChooser
from recomposer_app.taste.dialog import open_taste_dialog

__all__ = ["TasteChooser", "open_taste_dialog"]
