"""Text and pictures as blocks, set in rows and columns on a dark page."""

from collections.abc import Sequence
from functools import cache

from PIL import Image, ImageDraw, ImageFont

from engine.geometry import Size

PAPER = "#1b1c1e"
INK = "#f2f2f2"
FAINT_INK = "#a9acb2"
GAP = 16


@cache
def font(size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    """Pillow's own font, so that the page looks the same on every machine."""
    return ImageFont.load_default(size)


def blank(width: int, height: int) -> Image.Image:
    return Image.new("RGB", (width, height), PAPER)


def text(words: str, width: int, size: int = 20, ink: str = FAINT_INK) -> Image.Image:
    """A paragraph, wrapped to this width."""
    lines: list[str] = []
    for word in words.split():
        if lines and font(size).getlength(f"{lines[-1]} {word}") <= width:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    leading = round(size * 1.3)
    block = blank(width, leading * len(lines))
    for number, line in enumerate(lines):
        ImageDraw.Draw(block).text((0, number * leading), line, ink, font(size))
    return block


def heading(words: str, width: int) -> Image.Image:
    return text(words, width, 28, INK)


def row(blocks: Sequence[Image.Image], gap: int) -> Image.Image:
    """Blocks side by side, their tops in line."""
    page = blank(sum(block.width + gap for block in blocks) - gap, max(block.height for block in blocks))
    left = 0
    for block in blocks:
        page.paste(block, (left, 0))
        left += block.width + gap
    return page


def column(blocks: Sequence[Image.Image], gap: int) -> Image.Image:
    """Blocks one under another, their left edges in line."""
    flip = Image.Transpose.TRANSPOSE
    return row([block.transpose(flip) for block in blocks], gap).transpose(flip)


def fit(ratio: float, room: Size) -> Size:
    """The largest size of this ratio that has room."""
    width = min(room[0], room[1] * ratio)
    return max(1, round(width)), max(1, round(width / ratio))
