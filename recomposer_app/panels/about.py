"""What Recomposer is, and what its weights may be used for."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox, QWidget

ABOUT = """\
Ranks crops of a photo and shows why, after the composition score maps of Cheng, Lin and Allebach. \
Its hints follow Su et al., and its composition report Zhang et al. \
It runs on this computer alone and never changes an original.

The code is under the MIT licence. The weights are not, because some of the data that they learned from is \
for research only. Do not use them commercially without settling these terms:
• DUTS and WIDER FACE: research only.
• The Flickr Cropping Dataset: labels under MIT, Creative Commons photos for research.
• Stock photos: the Unsplash, Pixabay and Pexels licences, CC BY and CC BY-SA.
• The backbones start from weights trained on ImageNet.

Most ratings that they learned from are model-labelled. A score is an estimate of common taste, not a verdict \
on your picture. Faces can be missed, so look before you deliver.

Built with Qt for Python, libvips, LibRaw and libheif (all LGPL) and ONNX Runtime. The desktop bundle holds GPL \
codecs too, and so as a whole is under GPL-3.0, with no warranty: see its NOTICES.md."""


def show_about(parent: QWidget) -> None:
    from importlib.metadata import version

    box = QMessageBox(parent, textFormat=Qt.TextFormat.PlainText)
    box.setWindowTitle("About Recomposer")
    box.setText(f"Recomposer {version('recomposer')}\n\n{ABOUT}")
    box.setIconPixmap(parent.windowIcon().pixmap(64))
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.open()
