"""The tone curve that takes a RAW's linear light to a picture as bright and contrasty as the camera's own."""

import numpy as np
from PIL import Image, ImageOps

from engine.photo.profiles import srgb_encoded

SAMPLE_SIDE = 96  # of the miniatures that are compared
# Cameras put middle grey about a stop lower than a screen does, to leave room for highlights.
_USUAL_GAIN, _USUAL_CONTRAST = 1.3, 1.2
_GAINS, _CONTRASTS = np.arange(-1, 5.01, 0.125), np.arange(0.8, 1.81, 0.1)
_LUMA = (0.299, 0.587, 0.114)
_PICKED = 128  # pixels that stand for a histogram
_ALIKE = 0.8  # the least correlation with a preview of the same scene


def tone_curve(sample: np.ndarray, preview: Image.Image | None, exposure: float) -> np.ndarray:
    """(65536,) uint16: a picture's value for each linear one.

    `sample` is an (h, w, 3) miniature of the linear pixels. If the camera's preview shows the same scene, the
    curve is fitted to it. Otherwise it is a usual one, with the file's own `exposure`, in stops.
    """
    light = sample / 65535
    gain, contrast = _USUAL_GAIN + exposure, _USUAL_CONTRAST
    if preview:  # fitting it to the frame also removes a letterbox
        target = np.asarray(ImageOps.fit(preview, sample.shape[1::-1], Image.Resampling.BOX)) @ _LUMA / 255
        usual = _curve(light, gain, contrast) @ _LUMA
        if _is_alike(usual, target):
            gain, contrast = _fitted(light.reshape(-1, 3)[np.argsort(usual, axis=None)], np.sort(target, axis=None))
    return (_curve(np.linspace(0, 1, 65536), gain, contrast) * 65535).round().astype(np.uint16)


def _is_alike(a: np.ndarray, b: np.ndarray) -> bool:
    """Compared coarsely, since a camera straightens its lens's distortion in the preview."""
    coarse = np.array([Image.fromarray(grey.astype(np.float32)).resize((12, 12)) for grey in (a, b)]).reshape(2, -1)
    return bool(coarse.std(axis=1).all() and np.corrcoef(coarse)[0, 1] > _ALIKE)


def _fitted(light: np.ndarray, target: np.ndarray) -> tuple[float, float]:
    """The gain and contrast that best match two histograms, given as pixels from dark to bright."""
    picked = np.linspace(0, len(target) - 1, _PICKED).astype(int)
    light, target = light[picked], target[picked]
    gains, contrasts = (grid.reshape(-1, 1, 1) for grid in np.meshgrid(_GAINS, _CONTRASTS))
    # A flat scene says nothing of contrast, so the usual one is slightly preferred.
    errors = ((np.sort(_curve(light, gains, contrasts) @ _LUMA) - target) ** 2).mean(axis=1)
    best = np.argmin(errors + 1e-4 * (contrasts.ravel() - _USUAL_CONTRAST) ** 2)
    return gains.item(best), contrasts.item(best)


def _curve(light: np.ndarray, gain: float | np.ndarray, contrast: float | np.ndarray) -> np.ndarray:
    """An S that keeps black and white in place, so that no gain clips a highlight. In sRGB's encoding."""
    raised = (light * 2.0**gain) ** contrast
    return srgb_encoded(raised / (raised + 1 - light**contrast))
