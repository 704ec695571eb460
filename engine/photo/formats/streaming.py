"""Opens a file in libvips, to be read once from top to bottom."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pyvips


def stream(loader: str, path: Path, fail_on: str, **options: int) -> "pyvips.Image":
    """libvips' own limits are lifted, since the header has been checked against ours."""
    import pyvips

    # A Source, unlike a file name, is neither cached nor searched for [options].
    source = pyvips.Source.new_from_file(os.fsencode(path))
    return pyvips.Operation.call(loader, source, access="sequential", fail_on=fail_on, unlimited=True, **options)
