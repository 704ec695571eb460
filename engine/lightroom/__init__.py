"""The crop in a photo's XMP: read as Lightroom reads it, and written so that it stays editable there."""

from engine.lightroom.settings import Settings, read_settings
from engine.lightroom.undoing import Written, undo
from engine.lightroom.writing import write_crop, xmp_destination

STEPS_BEFORE = (
    "If the photos are already in Lightroom, select them there in the Library's grid.",
    "Choose Metadata ▸ Save Metadata to Files, and wait for it to finish. "
    "Without this, reading the crops back replaces your newer edits with older ones.",
    "Leave these photos alone in Lightroom until you have read the crops back.",
)
STEPS_AFTER = (
    "For RAWs that are in Lightroom, select them and choose Metadata ▸ Read Metadata from Files.",
    "Import the other RAWs as usual, and the JPEG, TIFF and DNG copies from the output folder.",
    "Press R on a photo to adjust its crop.",
)

__all__ = [
    "STEPS_AFTER",
    "STEPS_BEFORE",
    "Settings",
    "Written",
    "read_settings",
    "undo",
    "write_crop",
    "xmp_destination",
]
