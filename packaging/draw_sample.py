"""Draws resources/sample.jpg: a sailing boat on an evening sea, well off centre.

Run it from the repository's root: python packaging/draw_sample.py
"""

from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageOps

WIDTH, HEIGHT = 3600, 2400  # twice the saved size, which smooths the edges
HORIZON, WATERLINE = 1380, 1760
SUN, BOAT = (760, 1130), 2620
random = np.random.default_rng(7)


def noise(columns: int, rows: int) -> np.ndarray:
    """(HEIGHT, WIDTH) smooth noise with this many bumps across and down."""
    bumps = Image.fromarray(random.normal(size=(rows, columns)).astype(np.float32))
    return np.asarray(bumps.resize((WIDTH, HEIGHT), Image.Resampling.BICUBIC))


def tint(picture: np.ndarray, colour: tuple[int, int, int], share: np.ndarray) -> np.ndarray:
    return picture + (np.array(colour) - picture) * share.clip(0, 1)[..., None]


def sky_and_sea() -> Image.Image:
    y, x = np.ogrid[:HEIGHT, :WIDTH]
    stops = {
        0: (52, 98, 156), 700: (132, 164, 196), 1130: (236, 200, 178), HORIZON: (252, 204, 150),
        HORIZON + 1: (96, 128, 152), 1800: (44, 92, 126), HEIGHT: (18, 54, 88),
    }  # fmt: skip
    picture = np.dstack([np.interp(y, list(stops), channel) for channel in zip(*stops.values(), strict=True)])
    clouds = noise(5, 14) + noise(14, 44) / 2 + noise(40, 120) / 4 + noise(130, 300) / 9
    picture = tint(picture, (255, 228, 210), (clouds - 0.2).clip(0) * 0.3 * (y / HORIZON) * (y < HORIZON))
    from_sun = np.hypot(x - SUN[0], y - SUN[1])
    picture = tint(picture, (255, 238, 200), 1.15 * np.exp(-from_sun / 300) * (y < HORIZON))
    ridge = ((x - 2750) / 6 + 14 * noise(16, 1) + 4 * noise(70, 1)).clip(0, None)
    picture = tint(picture, (112, 118, 146), 0.8 * (y > HORIZON - ridge) * (y <= HORIZON))
    depth = ((y - HORIZON) / (HEIGHT - HORIZON)).clip(0)
    waves = noise(150, 620) * (1 - depth) + noise(44, 210) * depth
    glitter = np.exp(-(((x - SUN[0]) / (170 + 420 * depth)) ** 2)) * (1 - depth) * (0.5 + 0.3 * waves)
    picture = tint(picture, (255, 218, 170), (0.05 + 0.04 * waves + glitter) * (y > HORIZON))
    return Image.fromarray(picture.astype(np.uint8))


def boat() -> Image.Image:
    layer = Image.new("RGBA", (WIDTH, HEIGHT))
    pen = ImageDraw.Draw(layer)
    rise = np.linspace(0, 1, 40)
    belly = np.sin(np.pi * rise)
    main_sail = [(14, 150), *zip(14 + 330 * (1 - rise) + 60 * belly, 165 + 715 * rise, strict=True)]
    jib = [(-26, 140), *zip(-14 - 350 * (1 - rise) - 44 * belly, 125 + 665 * rise, strict=True)]
    shapes = [
        ([(-6, 80), (6, 80), (4, 910), (-4, 910)], "#33282a"),
        (main_sail, "#d6402c"),
        (jib, "#fff3df"),
        ([(-70, 80), (-30, 130), (170, 130), (190, 80)], "#d9c8b2"),
        ([(-410, 112), (0, 90), (370, 92), (325, 0), (-290, 0)], "#f7efe2"),
        ([(-316, 24), (337, 24), (325, 0), (-290, 0)], "#1c2c44"),
    ]
    for points, colour in shapes:
        pen.polygon([(BOAT + x, WATERLINE - height) for x, height in points], colour)
    return layer


def reflection(layer: Image.Image) -> Image.Image:
    mirrored = np.array(ImageOps.flip(layer.crop((0, 0, WIDTH, WATERLINE))).resize((WIDTH, WATERLINE * 6 // 10)))
    for line, shift in zip(mirrored, 14 * noise(1, 260)[:, 0], strict=False):
        line[:] = np.roll(line, round(shift), axis=0)
    mirrored[..., 3] = mirrored[..., 3] * np.linspace(0.4, -0.25, len(mirrored)).clip(0)[:, None]
    return Image.fromarray(mirrored).filter(ImageFilter.GaussianBlur(3))


if __name__ == "__main__":
    scene, subject = sky_and_sea().convert("RGBA"), boat()
    scene.alpha_composite(reflection(subject), (0, WATERLINE))
    scene.alpha_composite(subject)
    scene.convert("RGB").reduce(2).save(
        Path(__file__).parents[1] / "resources" / "sample.jpg", quality=86, optimize=True
    )
