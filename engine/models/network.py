"""All that is shipped, as the two graphs that a back end runs."""

from torch import Tensor, nn

from engine.models.faces import FaceDetector
from engine.models.ranker import Analyser


class Network(nn.Module):
    """The one pass over a photo. Its outputs are the fields of `engine.runtime.backend.Maps`."""

    def __init__(self) -> None:
        super().__init__()
        self.analyser = Analyser()
        self.face_detector = FaceDetector()

    def forward(self, pixels: Tensor, finer_pixels: Tensor) -> tuple[Tensor, ...]:
        seen = self.analyser(pixels)
        finer_faces = self.face_detector(finer_pixels)
        return (
            seen.saliency.sigmoid()[:, 0],
            seen.placement,
            seen.persons,
            seen.faces,
            finer_faces,
            seen.evidence,
        )
