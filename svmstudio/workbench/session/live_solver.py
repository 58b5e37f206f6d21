"""The live solver connects the session to the live worker: commands go in, and frames come out."""

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from svmstudio.scene.document.scene import Scene
from svmstudio.scene.engine.frame import Frame, GivenSteps, Watching
from svmstudio.scene.engine.player import Player
from svmstudio.scene.engine.worker import Worker
from svmstudio.scene.solved.field import Viewport

# A picture may lag behind the controls for this many milliseconds before it is hidden.
MAX_LAG_MS = 350


class Request(NamedTuple):
    """Everything that the player needs to know about what the window shows."""

    scene: Scene
    viewport: Viewport
    wants_progress: bool
    speed: float | None
    watching: Watching
    given: GivenSteps | None


class LiveSolver(QObject):
    """The live solver posts commands to the player, and keeps the newest frame that it makes."""

    frame_changed = Signal()
    _frame_arrived = Signal()

    def __init__(self, scene: Callable[[], Scene], on_error: Callable[[Exception], None]) -> None:
        super().__init__()
        self.frame: Frame | None = None
        self.overdue = False
        """Whether the newest scene has waited so long that the last frame would mislead."""
        self._scene = scene
        self._newest_frame: Frame | None = None
        self._ticket = 0
        self._sent: Request | None = None
        self._player = Player(self._deliver)
        self._worker = Worker("live", self._player, on_error)
        self._lag_timer = QTimer(self, singleShot=True, interval=MAX_LAG_MS)
        self._lag_timer.timeout.connect(self._on_lag)
        self._frame_arrived.connect(self._receive, Qt.ConnectionType.QueuedConnection)

    @property
    def current_frame(self) -> Frame | None:
        frame = self.frame
        return frame if frame and frame.scene.problem_key == self._scene().problem_key else None

    @property
    def caught_up(self) -> bool:
        return self.frame is not None and self.frame.ticket == self._ticket

    def post(self, command: Callable[[Player], None]) -> None:
        """Run a command on the worker's thread. The frames after it carry its ticket."""
        self._ticket += 1
        ticket, player = self._ticket, self._player

        def run() -> None:
            player.ticket = ticket
            command(player)

        self._worker.post(run)

    def send(self, request: Request, is_watched: bool, dragging: bool) -> None:
        """Tell the player what has changed. Only a new problem is solved."""
        sent, scene = self._sent, request.scene
        if request == sent:
            return
        self._sent, is_new = request, sent is None or scene.problem_key != sent.scene.problem_key

        def update(player: Player) -> None:
            player.set_manner(request.watching, request.speed, request.given)
            if is_new:
                player.solve(scene, request.watching if is_watched else Watching.INSTANT, dragging)
            player.set_view(scene, request.viewport, request.wants_progress)

        self.post(update)
        if is_new and not self._lag_timer.isActive():  # An older wait goes on being timed.
            self._lag_timer.start()

    def solve_exactly(self) -> None:
        """Solve the scene again without the shortcuts of a drag."""
        scene = self._scene()
        self.post(lambda player: player.solve(scene, Watching.INSTANT, dragging=False))

    def close(self, timeout: float) -> bool:
        """Stop the worker, and return False if it is in a call that cannot be interrupted."""
        self._lag_timer.stop()
        self.blockSignals(True)
        self._worker.post(self._player.close)
        return self._worker.close(timeout)

    def _deliver(self, frame: Frame) -> None:
        """Pass a frame from the worker's thread to the interface thread.

        Only the newest frame is kept, so a slow window never falls behind.
        """
        self._newest_frame = frame
        self._frame_arrived.emit()

    def _receive(self) -> None:
        if self._newest_frame is not self.frame:
            self.frame, self.overdue = self._newest_frame, False
            if self.current_frame is None or (self.frame and self.frame.timeline.solving):
                self._lag_timer.start()
            else:
                self._lag_timer.stop()
            self.frame_changed.emit()

    def _on_lag(self) -> None:
        self.overdue = self.current_frame is None
        if self.overdue or (self.frame and self.frame.timeline.solving):
            self._lag_timer.start()  # The reason for the wait may change.
        self.frame_changed.emit()
