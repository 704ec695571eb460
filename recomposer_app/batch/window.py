"""The batch window: leads from the set-up, through the review, to the run."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QCloseEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QApplication, QMainWindow, QStackedWidget

from engine import Recomposer
from engine.batch import Plan, propose, run_batch
from recomposer_app.batch.details import Details
from recomposer_app.batch.feed import Feed
from recomposer_app.batch.previews import Previews
from recomposer_app.batch.review import Review
from recomposer_app.batch.review_page import ReviewPage
from recomposer_app.batch.run_page import RunPage
from recomposer_app.batch.scores import Scores
from recomposer_app.batch.setup_page import SetupPage
from recomposer_app.panels.questions import confirm
from recomposer_app.thumbnails import KEPT

if TYPE_CHECKING:
    from recomposer_app.window import Window

CASCADE = 24  # the editor's edge stays in sight, to be clicked


class BatchWindow(QMainWindow):
    def __init__(self, editor_window: Window) -> None:
        super().__init__()  # on some systems a child would always cover the editor
        editor_window.destroyed.connect(self.deleteLater)
        self._entitle("")
        self.setGeometry(editor_window.geometry().adjusted(CASCADE, CASCADE, 0, 0))
        self._editor_window, workers = editor_window, editor_window.workers
        self.thumbnails, self._pictures = Previews(workers.lane(), KEPT, self), Previews(workers.lane(), 4, self)
        self._scoring = workers.lane()
        self._proposing = Feed(workers.lane(), self)
        self._once_stopped: Callable[[], object] | None = None
        self.setup = SetupPage(editor_window.preferences, workers, editor_window.session.photos.working_aspect)
        self.review: ReviewPage | None = None
        self.run = RunPage(workers, self.thumbnails)
        self.pages = QStackedWidget()
        self.setCentralWidget(self.pages)
        self.pages.addWidget(self.setup)
        self.pages.addWidget(self.run)

        self.setup.planned.connect(lambda plan, reviews: (self._review if reviews else self._write)(plan))
        self._proposing.got.connect(lambda found: self.review and self.review.review.add(found))
        self._proposing.ended.connect(lambda cause: self.review and self.review.end(cause))
        self.run.back.connect(self._go_back)
        self.run.closed.connect(self.close)
        self.run.ended.connect(self._end_run)
        self.run.progressed.connect(self._entitle)
        self.pages.currentChanged.connect(lambda: self._entitle(""))
        QShortcut(QKeySequence("Ctrl+W"), self, self.close)
        QShortcut(QKeySequence("Ctrl+Q"), self, editor_window.close)

    def present(self, sources: list[Path]) -> None:
        if self.pages.currentWidget() is self.setup:
            self.setup.present(sources, self._editor_window.tastes.choice)
        self.setWindowState(self.windowState() & ~Qt.WindowState.WindowMinimized)
        self.show()
        self.raise_()
        self.activateWindow()

    def leave(self, then: Callable[[], object]) -> bool:
        """Close the window, and say True. If a run is going, ask instead, and call `then` once it has stopped."""
        if not self.run.feed.running:
            return self.close()

        def stop() -> None:
            self._once_stopped = then
            if self.run.feed.running:
                self.run.stop()
            else:
                self._end_run()

        self.present([])
        question = "A batch is being written. Stop it? Finished files stay, and running it again does the rest."
        confirm(self, question, "Stop the Batch", stop, refusal="Keep Writing")
        return False

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.run.feed.running:
            event.ignore()
            self.leave(then=self.close)
            return
        self.setup.stop()
        self._end_review()
        self.pages.setCurrentWidget(self.setup)

    def _entitle(self, progress: str) -> None:
        """The task bar shows the progress while the editor is in front."""
        self.setWindowTitle(f"{progress or 'Batch'} – Recomposer")

    def _recomposer(self) -> Recomposer:
        """The recipe names the taste, whichever the editor has meanwhile."""
        self._editor_window.store.flush()  # the batch reads the user's crops from the file
        return self._editor_window.editor.recomposer.with_taste(None)

    def _review(self, plan: Plan) -> None:
        review, recomposer = Review(plan, self._editor_window.session), self._recomposer()
        scores = Scores(recomposer, plan.recipe.taste, self._scoring)
        self.review = page = ReviewPage(review, self.thumbnails, Details(self._pictures, scores))
        review.setParent(page)
        page.back.connect(self._back_to_setup)
        page.write.connect(lambda: self._write(plan))
        self.pages.addWidget(page)
        self.pages.setCurrentWidget(page)
        self._proposing.start(lambda control: propose(recomposer, plan, control))

    def _write(self, plan: Plan) -> None:
        review, recomposer = self.review and self.review.review, self._recomposer()
        decisions, proposals = (review.decisions(), list(review.proposals.values())) if review else ({}, [])
        if self.review and self._proposing.running:  # the run proposes the rest itself
            self._proposing.drop()
            self.review.end()
        self.pages.setCurrentWidget(self.run)
        self.run.back_button.setText("Back to Review" if review else "Back to Set-up")
        self.run.start(plan, lambda control: run_batch(recomposer, plan, decisions, control, proposals))

    def _end_run(self) -> None:
        then, self._once_stopped = self._once_stopped, None
        if then:
            then()
        else:
            self._editor_window.catch_up()  # its photos may have new XMP
            QApplication.alert(self)

    def _go_back(self) -> None:
        if self.review:
            self.pages.setCurrentWidget(self.review)
        else:
            self._back_to_setup()

    def _back_to_setup(self) -> None:
        self._end_review()
        self.pages.setCurrentWidget(self.setup)
        self.setup.look_again()

    def _end_review(self) -> None:
        self._proposing.drop()
        self.thumbnails.clear()
        self._pictures.clear()
        if self.review:
            self.pages.removeWidget(self.review)
            self.review.deleteLater()
            self.review = None
