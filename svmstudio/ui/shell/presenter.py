"""Present: the window fills a display, with everything large enough for the back row."""

from dataclasses import replace

from PySide6.QtCore import QByteArray
from PySide6.QtGui import QScreen
from PySide6.QtWidgets import QWidget

from svmstudio.session.session import Session
from svmstudio.session.state import Presenting

# At 1280x720. A display with more pixels is no nearer, so the scale grows with it.
_SCALE = 1.35


class Presenter:
    def __init__(self, window: QWidget, session: Session) -> None:
        self._window, self._session = window, session
        self._geometry: QByteArray | None = None
        self.may_fill_screen = True

    def usual_geometry(self) -> QByteArray:
        return self._geometry or self._window.saveGeometry()

    def toggle(self) -> None:
        if self._session.desk.presenting:
            self.stop()
        else:
            self.start()

    def start(self, screen: QScreen | None = None) -> None:
        session, window = self._session, self._window
        if not (desk := session.desk).presenting:
            self._geometry = window.saveGeometry()
            layout = {key: getattr(desk.usual, key) for key in ("settings_open", "inspector_open")}
            session.arrange(
                presenting=Presenting(self._scale(), layout),
                settings_open=False,
                inspector_open=bool(desk.lesson and desk.inspector_open),
                writing=None,
                welcome=False,
                notice=None,
            )
        if self.may_fill_screen:
            screen = screen or window.screen()
            if screen is not window.screen():
                window.showNormal()
                window.windowHandle().setScreen(screen)
            window.setGeometry(screen.geometry())
            window.showFullScreen()

    def stop(self) -> None:
        desk = self._session.desk
        if desk.presenting:
            staged = {"inspector_open": desk.inspector_open} if desk.lesson else {}
            self._session.arrange(presenting=None, **(desk.presenting.layout | staged))
            if self.may_fill_screen and self._geometry:
                self._window.showNormal()
                self._window.restoreGeometry(self._geometry)
            self._geometry = None

    def fit(self) -> None:
        presenting = self._session.desk.presenting
        if presenting and presenting.scale != self._scale():
            self._session.arrange(presenting=replace(presenting, scale=self._scale()))

    def _scale(self) -> float:
        size = min(self._window.width() / 1280, self._window.height() / 720)
        return max(1.0, round(20 * _SCALE * size) / 20)
