"""Where the model runs: the user's choice, and what came of it."""

from functools import partial

from PySide6.QtCore import QObject, Signal

from engine import DeviceError, PhotoError, Recomposer
from recomposer_app.editor import Editor
from recomposer_app.preferences import Preferences
from recomposer_app.workers import Job, Workers

CAPTIONS = {"auto": "Automatic", "cpu": "CPU", "cuda": "CUDA"}


class Devices(QObject):
    """A device named on the command line is in use already, and goes before the remembered one."""

    changed = Signal()
    failed = Signal(str)

    def __init__(self, editor: Editor, preferences: Preferences, workers: Workers, named: str) -> None:
        super().__init__(editor)
        self._editor, self._preferences, self.lane = editor, preferences, workers.lane()
        self.choice = named
        self._started = False
        self._told: str | None = None
        editor.changed.connect(self._watch)

    @property
    def caption(self) -> str:
        """The device in use."""
        return CAPTIONS[self._editor.recomposer.device]

    def start(self) -> None:
        """Load the model, and move to the chosen device. A GPU takes seconds, so the first photo goes first."""
        if not self._started:
            remembered = self._preferences.get("device", "auto")
            self.choose(remembered if self.choice == "auto" and remembered in CAPTIONS else self.choice, keep=False)

    def choose(self, device: str, *, keep: bool = True) -> None:
        self._started = True
        work, done = partial(_use, self._editor.recomposer, device), partial(self._chosen, device, keep)
        self.lane.add(Job(device, "The model", work, done, self._fail))

    def _chosen(self, device: str, keep: bool, error: DeviceError | None) -> None:
        if error:
            self.failed.emit(f"{str(error).rstrip('.')}. Recomposer works on the {self.caption}.")
        else:
            self.choice, self._told = device, None
            if keep:
                self._preferences.set("device", device)
            self._watch()
        self.changed.emit()

    def _fail(self, error: PhotoError) -> None:
        self.failed.emit(str(error))

    def _watch(self) -> None:
        if self._editor.ranking or self._editor.error:
            self.start()
        if (trouble := self._editor.recomposer.device_trouble) and trouble != self._told:
            self._told = trouble
            self.failed.emit(trouble)


def _use(recomposer: Recomposer, device: str) -> DeviceError | None:
    try:
        recomposer.use(device)
        recomposer.warm_up()
    except DeviceError as error:
        return error
    return None
