"""The photo itself."""

from PySide6.QtCore import QPointF, QRectF, QSize, QSizeF
from PySide6.QtGui import QImage, QPainter

from recomposer_app import theme
from recomposer_app.canvas.camera import Camera, rectangle
from recomposer_app.pictures import Patch

CRISP_FROM = 2.0  # at this zoom and above, real pixels are shown as squares


def paint_photo(painter: QPainter, camera: Camera, patches: list[Patch]) -> None:
    for patch in patches:
        painter.save()
        real = patch.image.width() >= round(patch.region.width * camera.size[0])
        crisp = real and (camera.zoom or 0) >= max(CRISP_FROM, camera.fit * CRISP_FROM)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, not crisp)
        if camera.angle:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setTransform(camera.transform, combine=True)
            painter.drawImage(rectangle(patch.region), patch.image)
        else:
            target = camera.transform.mapRect(rectangle(patch.region))
            painter.drawImage(on_device_pixels(target, patch.image, camera.pixel_ratio), patch.image)
        painter.restore()


def on_device_pixels(target: QRectF, image: QImage, pixel_ratio: float) -> QRectF:
    """Move a target by under a pixel, so that an image of its size is copied and not resampled."""
    size = target.size() * pixel_ratio
    if max(abs(size.width() - image.width()), abs(size.height() - image.height())) < 1.5:
        size = QSizeF(image.size())
    return QRectF(QPointF((target.topLeft() * pixel_ratio).toPoint()) / pixel_ratio, size / pixel_ratio)


class Backdrop:
    """The photo as last painted. It does not change while a crop is dragged, so a frame costs one copy."""

    def __init__(self) -> None:
        self._key: object = None
        self._image = QImage()

    def image(self, size: QSize, camera: Camera, patches: list[Patch], *, grey: bool) -> QImage:
        key = (size, camera, [patch.image.cacheKey() for patch in patches], grey)
        if key != self._key:
            image = QImage(size * camera.pixel_ratio, QImage.Format.Format_RGB32)
            image.setDevicePixelRatio(camera.pixel_ratio)
            image.fill(theme.SURROUND)
            with QPainter(image) as painter:
                paint_photo(painter, camera, patches)
                if grey:
                    painter.fillRect(image.rect(), theme.faded(theme.SURROUND, 0.35))
            if grey:  # so that every colour on screen is the explanation's
                image.convertTo(QImage.Format.Format_Grayscale8)
                image.convertTo(QImage.Format.Format_RGB32)
            self._key, self._image = key, image
        return self._image
