"""Play, step and scrub through the solver's run."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QHBoxLayout, QSizePolicy, QWidget

from svmstudio.engine.frame import Timeline
from svmstudio.engine.player import Player
from svmstudio.session.commands import editing
from svmstudio.session.session import Session
from svmstudio.ui.widgets.controls import Chooser, Option, Segmented, bind, icon_button
from svmstudio.ui.widgets.layouts import describe, fill, label, row
from svmstudio.ui.widgets.number_control import Slider

SPEEDS = [Option(None, "Auto")] + [
    Option(rate, f"{rate:,} / s") for rate in (1, 4, 15, 60, 1000, 100_000)
]
_MODES = [
    Option(False, "Instant", "Show finished solutions."),
    Option(True, "Watch", "Play the solver's real steps after each edit. (W)"),
]
_ROOMY = 640


def timeline_of(session: Session) -> Timeline:
    return session.frame.timeline if session.frame else Timeline()


class _Scrubber(Slider):
    """Under the track, a bar marks the fast path's steps and ticks mark its Newton steps."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        describe(
            self,
            "Timeline",
            "Drag to any step. A purple bar marks the fast path, and its ticks Newton steps.",
        )
        self.valueChanged.connect(lambda step: session.command(lambda player: player.seek(step)))

    def paintEvent(self, event: QPaintEvent) -> None:
        timeline = timeline_of(self._session)
        if timeline.handover:
            with QPainter(self) as painter:
                accent, left, bottom = (
                    QColor(self._session.theme.accent),
                    self.x_of(timeline.handover - 1),
                    self.height(),
                )
                painter.fillRect(
                    QRectF(left - 1, bottom - 4, self.x_of(timeline.length) - left + 2, 2), accent
                )
                for step in timeline.newton:
                    painter.fillRect(QRectF(self.x_of(step) - 0.5, 0, 1, 6), accent)
        super().paintEvent(event)


class PlaybackBar(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session

        def key(
            picture: str | Callable[[], str], name: str, tip: str, command: Callable[[Player], None]
        ) -> QWidget:
            return icon_button(session, picture, name, tip, partial(session.command, command))

        self._keys = row(
            key("restart", "Restart", "Solve again from the start. (R)", Player.restart),
            key("back", "Step back", "One step back. (←)", lambda player: player.step_by(-1)),
            key(
                lambda: "pause" if timeline_of(session).playing else "play",
                "Play or pause",
                "Play or pause. (Space)",
                Player.toggle,
            ),
            key("step", "Step", "One step on. (→)", lambda player: player.step_by(1)),
            key("finish", "Finish", "Go to the solution. (End)", Player.finish),
            spacing=3,
        )
        self._scrubber, self._count, self._instead = _Scrubber(session), label(), label(role="hint")
        self._count.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self._instead.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._mode = Segmented(
            session,
            _MODES,
            lambda: session.state.solver.watch,
            lambda watch: editing.set_watch(
                session,
                watch and not (session.state.solver.watch and self._mode.buttons[0].isHidden()),
            ),
        )
        self._speed = Chooser(
            session,
            "Speed",
            "Steps a second. Auto ends in about a second and a half, with the fast path's "
            "help if need be.",
            lambda: SPEEDS,
            lambda: session.state.solver.speed,
            lambda speed: session.set_solver(speed=speed),
        )
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        fill(
            QHBoxLayout(self),
            self._mode,
            self._keys,
            (self._scrubber, 1),
            self._count,
            (self._instead, 1),
            self._speed,
            spacing=8,
            margins=(6, 2, 6, 4),
        )
        bind(session, self._refresh, results=True)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        scene, timeline, theme = (
            self._session.scene,
            timeline_of(self._session),
            self._session.theme,
        )
        steps = scene.has_steps
        roomy = self.width() >= theme.px(_ROOMY)
        for widget in (self._keys, self._scrubber, self._count):
            widget.setEnabled(timeline.steppable)
        self._keys.setVisible(steps)
        self._scrubber.setVisible(steps)
        options = steps and not self._session.state.layout.presenting
        self._mode.setVisible(options and self.width() >= theme.px(440))
        self._count.setVisible(steps and self.width() >= theme.px(290))
        self._mode.buttons[0].setVisible(self.width() >= theme.px(560))
        self._speed.setVisible(options and self.width() >= theme.px(490))
        self._speed.setFixedWidth(
            theme.px(72 if (self._session.state.solver.speed or 0) < 100 else 112)
        )
        self._instead.setVisible(not steps and not self._session.state.layout.presenting)
        self._instead.setText(
            "Pick a pair of classes on the left to watch its solver." if scene.on_smo
            else "This machine does not run on SMO, so there are no steps to play."
        )  # fmt: skip
        self.setFixedHeight(theme.px(36))
        self._scrubber.show_value(timeline.step, timeline.length)
        self._scrubber.update()
        text = f"step {timeline.step:,} / {timeline.length:,}{'' if timeline.recorded else '+'}"
        self._count.setText(text if roomy else text[5:])
        longest = f"{'step ' * roomy}{max(timeline.length, 99):,} / {max(timeline.length, 99):,}+"
        self._count.setFixedWidth(self._count.fontMetrics().horizontalAdvance(longest))
