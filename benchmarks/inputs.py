"""The files that are timed, made once from any few photos."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import pillow_heif
import pyvips
from PIL import Image, ImageOps

from benchmarks.dng import write_dng
from engine import Size

CAMERA, PREVIEW, SMALL = (6000, 4000), (1616, 1080), (1224, 816)
LESSON = 200  # photos
_GRAIN = 6.0  # grey levels. It gives 24 MP about 8 MB, as a camera does
_CROPPED = """<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
<rdf:Description xmlns:crs="http://ns.adobe.com/camera-raw-settings/1.0/" crs:HasCrop="True"
 crs:CropLeft="{}" crs:CropTop="{}" crs:CropRight="{}" crs:CropBottom="{}"/></rdf:RDF></x:xmpmeta>"""


@dataclass(frozen=True)
class Inputs:
    folder: Path
    plain: list[Path]
    """A 24 MP JPEG of each photo."""
    with_preview: list[Path]
    """The same pixels, with a camera's preview appended."""
    kinds: dict[str, Path]
    """The first photo in each kind of file."""
    lesson: list[Path]
    """Different 1 MP views of the photos, each with a tight crop in its XMP."""

    def shoot(self, count: int) -> Path:
        """A folder of this many 24 MP JPEGs."""
        return self._linked(f"shoot-{count}", self.plain, count)

    def cropped(self, count: int) -> Path:
        """A folder of this many photos to learn from."""
        return self._linked(f"cropped-{count}", self.lesson, count)

    def _linked(self, name: str, photos: list[Path], count: int) -> Path:
        for number in range(count):
            made(self.folder / name / f"{number}.jpg", partial(Path.hardlink_to, target=photos[number % len(photos)]))
        return self.folder / name


def make(photos: Sequence[Path], work: Path) -> Inputs:
    folder = work.absolute() / hashlib.sha256(b"".join(photo.read_bytes() for photo in photos)).hexdigest()[:12]
    scenes = [_scene(photo) for photo in photos]
    plain, with_preview = (
        [made(folder / f"{name}-{number}.jpg", partial(write, scene, CAMERA)) for number, scene in enumerate(scenes)]
        for name, write in (("plain", _jpeg), ("preview", _jpeg_with_preview))
    )

    def first(name: str, write: Callable[[Image.Image, Size, Path], None], size: Size) -> Path:
        return made(folder / name, partial(write, scenes[0], size))

    kinds = {
        "1 MP JPEG": first("small.jpg", _jpeg, SMALL),
        "24 MP JPEG": plain[0],
        "24 MP JPEG with a preview": with_preview[0],
        "100 MP JPEG": first("large.jpg", _jpeg, (11648, 8736)),
        "12 MP HEIC": first("phone.heic", _heic, (4032, 3024)),
        "24 MP RAW": first("raw.dng", _raw, CAMERA),
        "24 MP 16-bit TIFF": first("deep.tif", _tiff, CAMERA),
        "48 MP panorama": first("panorama.jpg", _jpeg, (16000, 3000)),
    }
    lesson = [
        made(folder / "views" / f"{seed}.jpg", partial(_cropped_view, scenes[seed % len(scenes)], seed))
        for seed in range(LESSON)
    ]
    return Inputs(folder, plain, with_preview, kinds, lesson)


def made(path: Path, write: Callable[[Path], object]) -> Path:
    """Written unless an earlier run did, and never by half."""
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        write(part := path.with_name(f".{path.name}"))
        part.replace(path)
    return path


def _scene(photo: Path) -> Image.Image:
    """Small enough to have lost its own grain, so that files come out alike whatever they are made from."""
    with Image.open(photo) as image:
        scene = ImageOps.exif_transpose(image).convert("RGB")
    scene.thumbnail(PREVIEW)
    return scene


def _enlarged(scene: Image.Image, size: Size) -> Image.Image:
    """With grain: decoding time follows a file's size, and an enlarged photo compresses far too well."""
    grain = (_GRAIN * np.random.default_rng(0).standard_normal((*size[::-1], 1), np.float32)).round().astype(np.int16)
    return Image.fromarray((np.asarray(ImageOps.fit(scene, size)) + grain).clip(0, 255).astype(np.uint8))


def _jpeg(scene: Image.Image, size: Size, path: Path, xmp: bytes = b"") -> None:
    _enlarged(scene, size).save(path, quality=92, xmp=xmp)


def _jpeg_with_preview(scene: Image.Image, size: Size, path: Path) -> None:
    image = _enlarged(scene, size)
    image.save(path, "MPO", save_all=True, append_images=[image.resize(PREVIEW, Image.Resampling.LANCZOS)], quality=92)


def _heic(scene: Image.Image, size: Size, path: Path) -> None:
    """In tiles, as a phone writes it."""
    picture = pillow_heif.from_pillow(_enlarged(scene, size))
    picture.save(path, quality=45, tile_size=512, enc_params={"preset": "ultrafast"})


def _raw(scene: Image.Image, size: Size, path: Path) -> None:
    image = _enlarged(scene, size)
    write_dng(image, image.resize(PREVIEW, Image.Resampling.LANCZOS), path)


def _tiff(scene: Image.Image, size: Size, path: Path) -> None:
    deep = np.asarray(_enlarged(scene, size), np.uint16) * 257
    pyvips.Image.new_from_array(deep, interpretation="rgb16").tiffsave(path)


def _cropped_view(scene: Image.Image, seed: int, path: Path) -> None:
    random = np.random.default_rng(seed)
    side = random.uniform(0.4, 0.9)
    corner = random.uniform(0, 1 - side, 2)
    view = scene.crop(tuple(np.r_[corner, corner + side] * (scene.size * 2)))
    centre, reach = random.normal(0.5, 0.04, 2), random.uniform(0.2, 0.28)
    xmp = _CROPPED.format(*centre - reach, *centre + reach)
    _jpeg(ImageOps.mirror(view) if seed % 2 else view, SMALL, path, xmp.encode())
