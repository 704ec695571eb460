"""Words that the window and the command line share."""

NO_PHOTOS = "This folder holds no JPEG, RAW, HEIC or other photos. Only a batch looks in subfolders."
WITHOUT_A_DISPLAY = "The commands, which `recomposer --help` lists, need no display."


def capitalised(message: str) -> str:
    """The engine's messages begin in lower case, to follow "Error:"."""
    return message[:1].upper() + message[1:]
