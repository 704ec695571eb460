"""The options that the commands share. The engine judges their values; here its refusals become bad usage."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import reduce
from typing import TYPE_CHECKING, Any

import click

from recomposer_app.cli.report import printable

if TYPE_CHECKING:
    from engine import Crop, Steering

Decorator = Callable[[Callable[..., None]], Callable[..., None]]

PATH = click.Path(readable=False)  # a photo that cannot be read fails alone, and is not bad usage


def size(text: str) -> tuple[int, int]:
    if not (match := re.fullmatch(r"\s*(\d+)\s*[xX×]\s*(\d+)\s*", text)):
        raise ValueError(f"{text!r} is not a size: write it like 1080x1350")
    return int(match[1]), int(match[2])


def region(text: str) -> Crop:
    from engine import Crop

    try:
        left, top, right, bottom = map(float, text.split(","))
    except ValueError:
        raise ValueError(f"{text!r} is not a region: write its edges like 0.1,0.2,0.5,0.9") from None
    return Crop(left, top, right, bottom)


def known_taste(name_or_file: str) -> str:
    from engine import TasteError
    from engine.taste import load_taste

    try:
        load_taste(name_or_file)
    except TasteError as error:
        raise click.BadParameter(printable(str(error))) from error
    return name_or_file


photos = click.argument("photos", nargs=-1, required=True, type=PATH, metavar="(PHOTO | FOLDER)...")
device = click.option(
    "--device",
    type=click.Choice(["auto", "cpu", "cuda"]),
    default="auto",
    show_default=True,
    help="Where the network runs.",
)
taste = click.option(
    "--taste", type=known_taste, metavar="NAME", help="Crop to a taste that `learn` made: its name, or its file."
)
as_json = click.option("--json", "as_json", is_flag=True, help="Print one JSON object a photo, a line each.")
overwrite = click.option("--overwrite", is_flag=True, help="Replace an existing file, but never the photo.")


def _together(*options: Decorator) -> Decorator:
    return lambda command: reduce(lambda decorated, option: option(decorated), reversed(options), command)


steering = _together(
    click.option("--keep", type=region, metavar="L,T,R,B", help="Keep this region, in fractions of the photo."),
    click.option("--leave-out", type=region, metavar="L,T,R,B", help="Leave this region out."),
    click.option("--min-megapixels", type=float, metavar="N", help="Keep at least N megapixels."),
    click.option("--scale", type=float, metavar="S", help="From 1 (the largest crop) to 0.2 (the tightest)."),
    click.option(
        "--text-space",
        type=click.Choice(["left", "right", "top", "bottom"]),
        help="Leave this side empty, for text.",
    ),
)
"""The fields of `Steering`."""
level = click.option("--level", is_flag=True, help="Turn the crop so that the horizon is level.")
release_crop = click.option("--release-crop", is_flag=True, help="Use the whole photo, though its XMP holds a crop.")
shared = _together(
    click.option("--aspect", metavar="A", help="Width to height: 4:5, 1.5, free, or original (the default)."),
    level,
    release_crop,
    steering,
    taste,
    as_json,
    device,
)
"""The options of the commands that crop at one aspect."""


@contextmanager
def as_usage() -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise click.UsageError(str(error), click.get_current_context()) from error


@dataclass(frozen=True)
class Request:
    """The crop that is asked for."""

    aspect: str | None
    level: bool
    release_crop: bool
    steering: Steering
    size: tuple[int, int] | None

    @classmethod
    def parse(
        cls, aspect: str | None, level: bool, release_crop: bool, size: tuple[int, int] | None = None, **steering: Any
    ) -> Request:
        """Raises a UsageError for whatever is wrong whichever the photo."""
        from engine import Steering

        with as_usage():
            request = cls(aspect, level, release_crop, Steering(**steering), size)
        request.aspect_for(size or (1, 1))  # a stand-in that "original" cannot contradict
        return request

    def aspect_for(self, photo_size: tuple[int, int]) -> str:
        """The aspect to crop a photo at. A size sets it, and must then agree with any that was given."""
        from engine import aspect_ratio, size_at

        with as_usage():
            aspect = "original" if self.aspect is None else self.aspect
            ratio = aspect_ratio(aspect, photo_size)
            if self.size is None:
                return aspect
            width, height = self.size
            if self.aspect is not None:
                expected = size_at(ratio, max(self.size)) if ratio else None
                # One pixel is allowed, since 1080x566 is sold as 1.91:1.
                if expected is None or abs(expected[0] - width) + abs(expected[1] - height) > 1:
                    raise ValueError(f"--size {width}x{height} contradicts --aspect {aspect}")
            aspect_ratio(f"{width}:{height}", photo_size)  # refuses a sliver
            return f"{width}:{height}"
