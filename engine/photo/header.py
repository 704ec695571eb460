"""What a photo says about itself, short of its pixels."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from engine.geometry import Size
from engine.photo.failures import Refusal
from engine.photo.metadata.exif import Exif
from engine.photo.profiles import adobe_rgb_profile

MAX_MEGAPIXELS = 500


@dataclass(frozen=True)
class Header:
    """Read from an original, or about to be written to a copy. Empty values stand for what is absent."""

    size: Size  # as stored, before orientation
    icc: bytes = b""
    exif: Exif = field(default_factory=Exif)
    xmp: tuple[bytes, ...] = ()  # a JPEG can have a second, "extended" packet
    iptc: bytes = b""
    comment: bytes = b""
    texts: Mapping[str, str] = field(default_factory=dict)  # a PNG's own, such as Title and Copyright
    ppi: float | None = None
    has_gain_map: bool = False
    has_spare_channels: bool = False  # channels after the colours hold saved selections, not transparency
    hdr_curve: int = 0  # H.273's code for PQ or HLG. The pixels are tone-mapped, and `icc` describes the result.
    is_decoded_upright: bool = False  # the decoder has applied the orientation
    origin: tuple[int, int] = (0, 0)  # of a RAW's frame, on its sensor
    appended: tuple[tuple[int, int], ...] = ()  # the start and length of each further picture in a JPEG

    def __post_init__(self) -> None:
        check_size(self.size)

    @property
    def upright_size(self) -> Size:
        return self.exif.orientation.size(self.size)

    @property
    def profile(self) -> bytes:
        """The ICC profile. A camera set to Adobe RGB embeds none, and says so in EXIF alone."""
        return self.icc or (adobe_rgb_profile() if self.exif.says_adobe_rgb else b"")


def check_size(size: Size) -> None:
    width, height = size
    if min(size) < 1:
        raise Refusal("the picture has no pixels")
    if width * height > MAX_MEGAPIXELS * 1e6:
        raise Refusal(f"the picture is too large: {width}×{height} is over {MAX_MEGAPIXELS} megapixels")
