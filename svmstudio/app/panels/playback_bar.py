"""The bar that plays, steps and scrubs through the solver's run."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QAccessible, QColor, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QHBoxLayout, QSizePolicy, QWidget

from svmstudio.base import count
from svmstudio.scene.engine.frame import Timeline, Watching
from svmstudio.scene.engine.player import Player
from svmstudio.scene.engine.settling import can_settle
from svmstudio.workbench.commands import editing
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.widgets.accessible import Reading
from svmstudio.workbench.widgets.bindings import bind
from svmstudio.workbench.widgets.chooser import Chooser
from svmstudio.workbench.widgets.controls import Option, Segmented, icon_button
from svmstudio.workbench.widgets.layouts import fill, label, row, set_accessible_text
from svmstudio.workbench.widgets.slider import Slider
from svmstudio.workbench.widgets.terms import TermLabel

SPEEDS = [Option(None, "Auto")] + [
    Option(rate, f"{rate:,} / s") for rate in (1, 4, 15, 60, 1000, 100_000)
]
_MODES = [
    Option(Watching.INSTANT, "Instant", "Show only the finished solution."),
    Option(Watching.SETTLE, "Settle", "Make each edit gradually, and solve it all the way."),
    Option(
        Watching.STEPS, "Steps", "Play the textbook solver, which adjusts two points at a time."
    ),
]
_WIDE_BAR_WIDTH = 760


def timeline_of(session: Session) -> Timeline:
    return session.frame.timeline if session.frame else Timeline()


_TIMELINE_TIP = "Drag to any part of the solver's work."


class _Scrubber(Slider):
    """The timeline slider, with a bar under the fast path and a tick at each Newton step."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        set_accessible_text(self, "Timeline", _TIMELINE_TIP)
        self.valueChanged.connect(lambda step: session.command(lambda player: player.seek(step)))

    def reading(self) -> Reading:
        timeline = timeline_of(self._session)
        step, length = timeline.step, timeline.length
        noun = "Moment" if timeline.watching == Watching.SETTLE else "Step"
        return Reading(step, 0, length, 1, f"{noun} {step:,} of {length:,}")

    def paintEvent(self, event: QPaintEvent) -> None:
        timeline = timeline_of(self._session)
        if timeline.handover and self._session.state.layout.more_options:
            with QPainter(self) as painter:
                accent, bottom = QColor(self._session.theme.accent), self.height()
                left = self.x_of(timeline.handover - 1)
                painter.fillRect(
                    QRectF(left - 1, bottom - 4, self.x_of(timeline.length) - left + 2, 2), accent
                )
                for step in timeline.newton:
                    painter.fillRect(QRectF(self.x_of(step) - 0.5, 0, 1, 6), accent)
        super().paintEvent(event)


def _settling_steps(timeline: Timeline) -> str:
    """Count the steps of Settle. On the bar, they would seem to contradict the count of Steps."""
    if timeline.watching != Watching.SETTLE:
        return ""
    return (
        "Each picture on the way is solved exactly, which has taken "
        f"{count(timeline.n_steps, 'step')} in all."
    )


def _watching(session: Session) -> Watching:
    """Return the user's choice, unless SMO's steps are being shown for some other reason."""
    shows_steps = timeline_of(session).watching == Watching.STEPS
    return Watching.STEPS if shows_steps else session.state.solver.watching


def _playback_buttons(session: Session) -> QWidget:
    def control(
        icon: str | Callable[[], str], name: str, tip: str, command: Callable[[Player], None]
    ) -> QWidget:
        return icon_button(session, icon, name, tip, partial(session.command, command))

    def play_icon() -> str:
        return "pause" if timeline_of(session).playing else "play"

    return row(
        control("restart", "Restart", "Play it again from the start. (R)", Player.restart),
        control("back", "Step back", "Go back one step. (←)", lambda player: player.step_by(-1)),
        control(play_icon, "Play or pause", "Play or pause. (Space)", Player.toggle),
        control("step", "Step", "Take one step. (→)", lambda player: player.step_by(1)),
        control("finish", "Finish", "Go to the solution. (End)", Player.finish),
        spacing=3,
    )


class PlaybackBar(QWidget):
    """The playback buttons, the timeline and the speed control, shown as the width allows."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session

        self._playback_buttons, self._scrubber = _playback_buttons(session), _Scrubber(session)
        self._step_label, self._no_steps_hint = TermLabel(session, wrap=False), label(role="hint")
        self._step_label.set_term("step")
        self._step_label.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self._no_steps_hint.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._mode = Segmented(
            session,
            _MODES,
            partial(_watching, session),
            partial(editing.set_watching, session),
            results=True,
        )
        self._speed = Chooser(
            session,
            "Speed",
            "Choose the number of steps in each second. Auto gives each the time that its "
            "effect deserves.",
            lambda: SPEEDS,
            lambda: session.state.solver.speed,
            lambda speed: session.set_solver(speed=speed),
        )
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        fill(
            QHBoxLayout(self),
            self._playback_buttons,
            (self._scrubber, 1),
            self._step_label,
            (self._no_steps_hint, 1),
            self._speed,
            self._mode,
            spacing=8,
            margins=(6, 2, 6, 4),
        )
        bind(session, self, self._refresh, results=True)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        session = self._session
        scene, timeline, theme = session.scene, timeline_of(session), session.theme
        state, has_steps = session.state, scene.has_steps or can_settle(scene)
        for widget in (self._playback_buttons, self._scrubber, self._step_label):
            widget.setEnabled(timeline.steppable)
        self._playback_buttons.setVisible(has_steps)
        self._scrubber.setVisible(has_steps)
        show_options = has_steps and not state.has_control_bar
        self._mode.setVisible(show_options and self.width() >= theme.px(400))
        _, _, steps_button = self._mode.buttons
        steps_button.setEnabled(scene.has_steps)
        # A narrow bar has room for only one of the count and the speed.
        is_roomy, shows_steps = self.width() >= theme.px(600), _watching(session) == Watching.STEPS
        has_one = has_steps and self.width() >= theme.px(490 if show_options else 290)
        self._speed.setVisible(show_options and (is_roomy or (has_one and shows_steps)))
        self._speed.setEnabled(shows_steps)
        self._step_label.setVisible(has_one and (is_roomy or self._speed.isHidden()))
        self._speed.setFixedWidth(theme.px(72 if (state.solver.speed or 0) < 100 else 112))
        self._no_steps_hint.setVisible(not has_steps and not state.has_control_bar)
        self._no_steps_hint.setText(
            "Choose a pair of classes to watch its steps." if scene.on_smo
            else "This machine has no steps to watch."
        )  # fmt: skip
        self.setFixedHeight(theme.px(36))
        # A solution that needed no step still fills the bar.
        is_instant = timeline.finished and not timeline.length
        # A screen reader would say each step that the focused slider passed.
        if not (timeline.playing and self._scrubber.hasFocus() and QAccessible.isActive()):
            self._scrubber.show_value(*((1, 1) if is_instant else (timeline.step, timeline.length)))
        self._scrubber.update()
        self._scrubber.setToolTip(f"<p>{_TIMELINE_TIP} {_settling_steps(timeline)}</p>")
        is_wide = self.width() >= theme.px(_WIDE_BAR_WIDTH if show_options else 420)
        self._show_step(timeline, is_wide)

    def _show_step(self, timeline: Timeline, is_wide: bool) -> None:
        length = f"{timeline.length:,}{'' if timeline.recorded else '+'}"
        frame = self._session.frame
        is_solved = frame and frame.report and frame.report.fitted.converged
        longest = f"{max(timeline.length, 999):,}"
        if not is_wide:
            text, widest = f"{timeline.step:,} / {length}", f"{longest} / {longest}"
        else:
            text, widest = f"Step {timeline.step:,} of {length}", f"Solved in {longest} steps"
            if self._session.state.playback.lesson:  # The lesson counts steps of its own.
                text, widest = f"Solver {text.lower()}", f"Solver step {longest} of {longest}"
            if timeline.finished and is_solved:
                # The count means little after the fast path, or from a warm start.
                is_countable = timeline.length and timeline.cold and not timeline.handover
                text = f"Solved in {count(timeline.length, 'step')}" if is_countable else "Solved"
        if timeline.finished and not timeline.length and is_solved:
            text = "Solved"
        if timeline.watching == Watching.SETTLE:
            text = "Settled" if timeline.finished else "Settling"
        metrics = self._step_label.fontMetrics()
        self._step_label.setText(text)
        self._step_label.setFixedWidth(max(map(metrics.horizontalAdvance, (text, widest))) + 2)
