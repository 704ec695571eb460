"""What the window remembers between runs, apart from crops."""

import json
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QSettings

T = TypeVar("T")


class Preferences:
    """Values are kept as JSON, because QSettings hands numbers, flags and one-item lists back as text."""

    def __init__(self, path: Path) -> None:
        self._settings = QSettings(str(path), QSettings.Format.IniFormat)

    @property
    def last_photo(self) -> Path:
        return Path(self.get("last_photo", ""))

    def get(self, name: str, default: T) -> T:
        """The default stands in for anything missing, damaged or of another type."""
        try:
            value = json.loads(str(self._settings.value(name)))
        except ValueError:
            return default
        return value if isinstance(value, type(default)) else default

    def set(self, name: str, value: object) -> None:
        if self._settings.value(name) != (text := json.dumps(value)):
            self._settings.setValue(name, text)

    def sync(self) -> None:
        self._settings.sync()
