"""The errors that a user can cause, each worded for that user."""

from os import PathLike, fspath


class PhotoError(Exception):
    """A photo cannot be read or written. The message names the file and the cause."""

    def __init__(self, path: str | PathLike[str], cause: str) -> None:
        super().__init__(fspath(path), cause)
        self.path = fspath(path)
        self.cause = cause

    def __str__(self) -> str:
        return f"{self.path}: {self.cause}"


class DeviceError(RuntimeError):
    """The device that was asked for cannot be used."""


class TasteError(ValueError):
    """A taste cannot be found, read, learned or saved. The message names the cause."""
