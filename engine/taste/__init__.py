"""Learns how one photographer crops, and keeps that as a named taste."""

from engine.errors import TasteError
from engine.taste.learning import FEWEST, Learned, Pair, learn
from engine.taste.library import check_name, delete_taste, has_taste, list_tastes, load_taste, rename_taste
from engine.taste.taste import Taste

__all__ = [
    "FEWEST",
    "Learned",
    "Pair",
    "Taste",
    "TasteError",
    "check_name",
    "delete_taste",
    "has_taste",
    "learn",
    "list_tastes",
    "load_taste",
    "rename_taste",
]
