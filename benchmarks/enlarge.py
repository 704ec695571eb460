"""Makes a large JPEG to time, from a small photo: python benchmarks/enlarge.py PHOTO OUT.jpg

Decoding time follows the file's size, and an enlarged photo compresses far too well, so grain is added.
"""

from pathlib import Path
from typing import BinaryIO

import click
import numpy as np
from PIL import Image, ImageOps


@click.command(help=__doc__)
@click.argument("photo", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.argument("out", type=click.File("xb"))
@click.option("--grain", default=6.0, show_default=True, help="In grey levels. 6 gives about 9 MB, as a camera does.")
def main(photo: Path, out: BinaryIO, grain: float) -> None:
    pixels = np.asarray(ImageOps.fit(Image.open(photo).convert("RGB"), (6000, 4000)))
    noise = grain * np.random.default_rng(0).standard_normal((4000, 6000, 1), np.float32)
    Image.fromarray((pixels + noise).clip(0, 255).astype(np.uint8)).save(out, "JPEG", quality=92)


if __name__ == "__main__":
    main()
