"""Sentences that the window and the command line share."""

NO_PHOTOS = (
    "This folder holds no JPEG, PNG, TIFF or WebP photos. "
    "RAW and HEIC files cannot be read yet, and subfolders are not searched."
)
WITHOUT_A_DISPLAY = "The commands suggest, crop and explain need no display."
