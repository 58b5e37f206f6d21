"""In a presentation the window fills a display, with everything large enough for the back row."""

from dataclasses import replace

from PySide6.QtCore import QByteArray
from PySide6.QtGui import QScreen
from PySide6.QtWidgets import QWidget

from svmstudio.workbench.session.session import Session
from svmstudio.workbench.session.state import Mode, Presentation

# This is the scale at 1280x720. It grows with the display, since more pixels do not bring the
# audience any nearer.
_BASE_SCALE = 1.35


class PresentationMode:
    """The presenter starts and stops a presentation, and restores the window afterwards."""

    def __init__(self, window: QWidget, session: Session) -> None:
        self._window, self._session = window, session
        self._geometry: QByteArray | None = None
        self.may_fill_screen = True

    def usual_geometry(self) -> QByteArray:
        """Return the geometry that the window has outside a presentation."""
        return self._geometry or self._window.saveGeometry()

    def toggle(self) -> None:
        if self._session.state.layout.presenting:
            self.stop()
        else:
            self.start()

    def start(self, screen: QScreen | None = None) -> None:
        session, window = self._session, self._window
        if not session.state.layout.presenting:
            self._geometry = window.saveGeometry()
            state, usual = session.state, session.state.usual_layout
            with session.batch():
                session.set_layout(
                    presenting=Presentation(self._scale(), usual.settings_open, usual.pane_open),
                    settings_open=False,
                    pane_open=bool(state.playback.lesson and state.layout.pane_open),
                )
                session.set_authoring(step_index=None)
                session.set_pointer(mode=Mode.POINTER)
                session.set_messages(notice=None)
        if self.may_fill_screen:
            screen = screen or window.screen()
            if screen is not window.screen():
                window.showNormal()
                window.windowHandle().setScreen(screen)
            window.setGeometry(screen.geometry())
            window.showFullScreen()

    def stop(self) -> None:
        state = self._session.state
        if presenting := state.layout.presenting:
            pane_open = presenting.pane_was_open
            if state.playback.lesson:
                pane_open = state.layout.pane_open
            with self._session.batch():
                self._session.set_layout(
                    presenting=None,
                    settings_open=presenting.settings_were_open
                    and not state.staging.limits_controls,
                    pane_open=pane_open,
                )
                self._session.set_pointer(mode=state.usual_mode, ink=())
            if self.may_fill_screen and self._geometry:
                self._window.showNormal()
                self._window.restoreGeometry(self._geometry)
            self._geometry = None

    def fit(self) -> None:
        """Adapt the presentation's text scale to the size of the window."""
        presenting = self._session.state.layout.presenting
        if presenting and presenting.scale != self._scale():
            self._session.set_layout(presenting=replace(presenting, scale=self._scale()))

    def _scale(self) -> float:
        size = min(self._window.width() / 1280, self._window.height() / 720)
        return max(1.0, round(20 * _BASE_SCALE * size) / 20)
