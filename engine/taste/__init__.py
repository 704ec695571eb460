"""Learns how one photographer crops, and keeps that as a named taste."""

from engine.errors import TasteError
from engine.taste.library import delete_taste, list_tastes, load_taste, rename_taste
from engine.taste.taste import Taste

__all__ = ["Taste", "TasteError", "delete_taste", "list_tastes", "load_taste", "rename_taste"]
