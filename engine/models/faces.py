"""The face detector. It is a network of its own because small faces need more pixels than the ranker sees."""

from torch import Tensor, nn

from engine.models.layers import BoxHead, TopDown, backbone, normalise


class FaceDetector(nn.Module):
    def __init__(self, pretrained: bool = False) -> None:
        super().__init__()
        self.backbone = backbone("mobilenetv3_small_100.lamb_in1k", (8, 16, 32), pretrained)
        for block in list(self.backbone.modules()):
            if hasattr(block, "se"):
                block.se = nn.Identity()  # gates from whole-picture means would not carry over from patches
        self.neck = TopDown((24, 48, 576), (32, 48, 48))
        self.head = BoxHead(32)

    def forward(self, pixels: Tensor) -> Tensor:
        """(b, h, w, 3) bytes to the (b, 5, h / 8, w / 8) maps of `BoxHead`."""
        return self.head(self.neck(self.backbone(normalise(pixels)))[0])
