"""Start and stop a presentation, and share it out among the displays as they come and go."""

import time
from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import QByteArray, QObject, Qt, Slot
from PySide6.QtGui import QGuiApplication, QScreen
from PySide6.QtWidgets import QWidget

from svmstudio.app.presenting.desk import slide_box
from svmstudio.classroom.playing import detours, playback
from svmstudio.classroom.presenting.audience import AudienceWindow
from svmstudio.workbench.session.layout_state import Presentation
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.session.state import Mode

# This is the scale of a slide of 1280x720. It grows with the display, since more pixels do not
# bring the audience any nearer.
_SLIDE_SCALE, _SLIDE_SIZE = 1.5, (1280, 720)
# In a detour, the whole app is as large as it can be while it has this many unscaled pixels.
_DETOUR_SIZE = 1060, 620
_REHEARSAL_ASPECT = 16 / 9


def separate_displays() -> list[QScreen]:
    """Return the displays, the main one first. One that mirrors another is left out."""
    displays: list[QScreen] = []
    for screen in QGuiApplication.screens():
        if not any(screen.geometry().intersects(other.geometry()) for other in displays):
            displays.append(screen)
    return displays


class PresentationMode(QObject):
    """The main window always holds the slide. A second display only repeats it."""

    def __init__(
        self, window: QWidget, session: Session, projected: Callable[[], QWidget | None]
    ) -> None:
        super().__init__(window)
        self._window, self._session, self._projected = window, session, projected
        self._geometry: QByteArray | None = None
        self._chosen: QScreen | None = None
        self._is_rehearsal = False
        self.audience: AudienceWindow | None = None
        self.may_fill_screen = True
        app = QGuiApplication.instance()
        assert isinstance(app, QGuiApplication)
        # A display that is being removed is still listed, so its signal is answered later.
        for signal in (app.screenAdded, app.screenRemoved, app.primaryScreenChanged):
            signal.connect(self._on_displays_changed, Qt.ConnectionType.QueuedConnection)

    def usual_geometry(self) -> QByteArray:
        """Return the geometry that the window has outside a presentation."""
        return self._geometry or self._window.saveGeometry()

    def toggle(self) -> None:
        if self._session.state.layout.presenting:
            self.stop()
        else:
            self.start()

    def start(self, screen: QScreen | None = None, is_rehearsal: bool = False) -> None:
        """Present to the audience on a display. A rehearsal shows only the lecturer's side."""
        session, self._chosen, self._is_rehearsal = self._session, screen, is_rehearsal
        if session.state.authoring.step and not session.state.playback.lesson:
            playback.begin(session, session.state.authoring.draft)
        if not session.state.layout.presenting:
            self._geometry, state = self._window.saveGeometry(), session.state
            presenting = Presentation(1.0, state.usual_layout.pane_open, time.time())
            session.animator.hurry()
            with session.batch():
                session.set_layout(
                    presenting=replace(presenting, scale=self._scale(None)), enlarged=False
                )
                if not (state.playback.lesson or state.playback.detour):
                    session.set_layout(pane_open=False)
                session.set_authoring(step_index=None)
                session.set_pointer(mode=Mode.POINTER if session.state.shows_slide else Mode.EDIT)
                session.set_messages(notice=None)
                playback.restage_exercise(session)
        self._use_displays()

    def step_back(self) -> None:
        if self._session.state.playback.detour:
            detours.come_back(self._session)
        else:
            self.stop()

    def stop(self) -> None:
        session = self._session
        if (presenting := session.state.layout.presenting) is None:
            return
        self.close_audience()
        with session.batch():
            if (detour := session.state.playback.detour) and not detour.state.playback.lesson:
                session.set_playback(detour=None)
            session.set_layout(presenting=None)
            if not (session.state.playback.lesson or session.state.playback.detour):
                session.set_layout(pane_open=presenting.pane_was_open)
            session.set_pointer(mode=session.state.usual_mode, ink=())
            playback.restage_exercise(session)
        if self.may_fill_screen and self._geometry:
            self._window.showNormal()
            self._window.restoreGeometry(self._geometry)
        self._geometry = None

    def close_audience(self) -> None:
        if self.audience:
            self.audience.close()
            self.audience.deleteLater()
            self.audience = None

    @Slot()
    def _on_displays_changed(self) -> None:
        if self._session.state.layout.presenting:
            self._use_displays()

    def _use_displays(self) -> None:
        self.close_audience()
        displays = separate_displays() if self.may_fill_screen else []
        own, projector = self._window.screen(), None
        if len(displays) > 1 and not self._is_rehearsal:
            projector = self._chosen if self._chosen in displays else displays[1]
            own = next(screen for screen in displays if screen is not projector)
        # The notes go before any window moves, so that they never reach a projector.
        self._set_console(None)
        if self.may_fill_screen:
            _fill(self._window, own)
        if projector:
            self.project_on(projector)
        elif self._is_rehearsal:
            self._set_console(_REHEARSAL_ASPECT)

    def project_on(self, screen: QScreen) -> None:
        self._set_console(screen.geometry().width() / screen.geometry().height())
        self.audience = AudienceWindow(self._session, self._window, self._projected)
        _fill(self.audience, screen)
        screen.geometryChanged.connect(
            self._on_displays_changed, Qt.ConnectionType.UniqueConnection
        )
        self._window.activateWindow()

    def _set_console(self, aspect: float | None) -> None:
        presenting = self._session.state.layout.presenting
        if presenting and presenting.console_aspect != aspect:
            changed = replace(presenting, console_aspect=aspect, scale=self._scale(aspect))
            self._session.set_layout(presenting=changed)

    def fit(self) -> None:
        """Adapt the presentation's scale to the size of the window, and to any detour."""
        presenting = self._session.state.layout.presenting
        if presenting and presenting.scale != (scale := self._scale(presenting.console_aspect)):
            self._session.set_layout(presenting=replace(presenting, scale=scale))

    def _scale(self, console_aspect: float | None) -> float:
        size = slide_box(self._window.size(), console_aspect).size()
        usual, scale = _SLIDE_SIZE, _SLIDE_SCALE
        playback_state = self._session.state.playback
        if playback_state.detour and not playback_state.lesson:
            size, usual, scale = self._window.size(), _DETOUR_SIZE, 1.0
        return max(round(scale * min(size.width() / usual[0], size.height() / usual[1]), 2), 0.5)


def _fill(window: QWidget, screen: QScreen) -> None:
    if window.isVisible() and screen is not window.screen():
        window.showNormal()
    window.setScreen(screen)
    window.setGeometry(screen.geometry())
    window.setWindowState(Qt.WindowState.WindowFullScreen)  # `showFullScreen` would take the focus.
    window.show()
