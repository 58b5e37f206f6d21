"""Play a lesson in a session that has no window, and collect what each stage shows."""

from collections.abc import Callable, Generator, Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QSizeF

from svmstudio.app.exports.pictures import sheet_viewport
from svmstudio.app.exports.plot_description import describe_main_plot
from svmstudio.classroom.playing import playback, staging
from svmstudio.classroom.text.live_numbers import live_number
from svmstudio.course.format.lessons import Lesson, Step
from svmstudio.course.format.staging import Annotation
from svmstudio.course.rules.markup import formulas_in, numbers_in
from svmstudio.scene.document.geometry import Rect
from svmstudio.scene.document.scene import Scene
from svmstudio.scene.engine.frame import Watching
from svmstudio.scene.engine.player import Player
from svmstudio.scene.solved.field import Viewport
from svmstudio.scene.solved.headlines import in_one_line
from svmstudio.views.table import shown_section
from svmstudio.workbench.canvas.layers import canvas_plot, shown_headlines
from svmstudio.workbench.charts.view import ChartContext, Section
from svmstudio.workbench.drawing.export import ExportSize
from svmstudio.workbench.drawing.legend import step_keys, unused_keys
from svmstudio.workbench.drawing.plot_words import plot_words
from svmstudio.workbench.drawing.plots import Plot
from svmstudio.workbench.drawing.shapes import Image
from svmstudio.workbench.drawing.theme import LIGHT
from svmstudio.workbench.drawing.typesetting import TYPESET
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.session.state import Preferences, SolverState, UiState

SizeFor = Callable[[bool, bool], QSizeF]
"""Gives the size of each picture, from whether there is a main plot and whether a chart."""
_N_FRAMES = 10


class Shown(NamedTuple):
    """What a stage shows, once all of it has been computed."""

    plots: list[Plot]
    size: QSizeF
    descriptions: list[str]
    """The plots in words, which only a web page needs."""
    numbers: dict[str, str]
    drawings: dict[str, str]


class Rehearsal:
    """Each generator here yields while it waits for the workers."""

    def __init__(self, size_for: SizeFor, is_printed: bool) -> None:
        state = UiState(
            preferences=Preferences(theme=LIGHT.name), solver=SolverState(watching=Watching.INSTANT)
        )
        self.session = Session(Scene(), state)
        self.session.screen_viewport = self._viewport
        self._size_for, self._is_printed = size_for, is_printed

    def show(
        self,
        lesson: Lesson,
        index: int,
        stage: int,
        texts: Iterable[str],
        is_revealed: bool = False,
    ) -> Generator[None, None, Shown]:
        """Go to a stage, and return its pictures with the numbers that these texts name."""
        session, step, names = self.session, lesson.steps[index], numbers_in(texts)
        playback.begin(session, lesson, None, index, stage, is_revealed)
        session.command(Player.hurry_playback)
        session.reframe(partial(_with_labels_in_view, labels=session.state.staging.annotations))
        while True:
            plots = yield from self._settled_plots()
            numbers = {name: live_number(session, name) for name in names}
            drawings = session.jobs.ask(TYPESET, formulas_in(step.texts)).value
            descriptions = [] if self._is_printed else self._descriptions(plots)
            if not session.jobs.busy:
                return Shown(plots, self._size, descriptions, numbers, drawings or {})

    def frames_to_next_stage(
        self, use: Callable[[list[Plot]], object]
    ) -> Generator[None, None, None]:
        """Play the next stage, and pass on the solved pictures along its way, if it moves."""
        session, movements = self.session, list[Callable[[float], None]]()
        position = session.state.playback.lesson
        assert position is not None
        following = replace(position, stage=position.stage + 1)
        staging.play(session, following, lambda show, _: movements.append(show))
        if (
            not movements
            and following.snapshot.staging.replay
            and not position.snapshot.staging.replay
        ):
            session.command(Player.hurry_playback)
            yield from self._settled_plots()
            length = session.frame.timeline.length if session.frame else 0
            # The first steps change the most, so they get most of the frames.
            movements.append(
                lambda share: session.command(lambda player: player.seek(round(length * share**2)))
            )
        for show in movements:
            for fraction in (1 - np.cos(np.pi * np.arange(_N_FRAMES) / _N_FRAMES)) / 2:
                show(float(fraction))
                session.release()
                use((yield from self._settled_plots()))
        session.set_playback(fading=None)

    def _settled_plots(self) -> Generator[None, None, list[Plot]]:
        session = self.session
        while True:
            while not (session.resting and session.progress_charted) or session.jobs.busy:
                yield
            # Drawing asks for the jobs that a picture needs, and one job may lead to another.
            plots = self._plots()
            if not session.jobs.busy:
                return plots

    @property
    def _chart(self) -> Section | None:
        section = shown_section(self.session) if self.session.state.has_plot else None
        scene = self.session.scene
        is_drawn = section and section.draw and section.may_be_shown(scene)
        return section if section and is_drawn and not section.obstacle(scene) else None

    @property
    def shows_main_plot(self) -> bool:
        state = self.session.state
        return state.has_plot and (state.staging.show_plot or not self._chart)

    @property
    def _size(self) -> QSizeF:
        return self._size_for(self.shows_main_plot, self._chart is not None)

    def _viewport(self, scene: Scene) -> Viewport:
        size = self._size_for(True, self._chart is not None).toSize()
        return sheet_viewport(self.session, scene, ExportSize(size.width(), size.height()))

    def _plots(self) -> list[Plot]:
        plots = [self._canvas()] if self.shows_main_plot else []
        if chart := self._chart:
            draw = chart.printed if self._is_printed else chart.plot
            plots.append(draw(self._context))
        return plots

    @property
    def _context(self) -> ChartContext:
        size = self._size.toSize()
        return ChartContext(self.session, LIGHT, (size.width(), size.height()))

    def _descriptions(self, plots: list[Plot]) -> list[str]:
        sentences = []
        if self.shows_main_plot:
            sentences.append([*describe_main_plot(self.session), *_words_of(plots[0])])
        if chart := self._chart:
            printed = chart.printed(self._context)
            sentences.append([f"{chart.title} chart.", printed.caption, *_words_of(printed)])
        return [" ".join(filter(None, each)) for each in sentences]

    def _canvas(self) -> Plot:
        session, show = self.session, self.session.scene.show
        plot = canvas_plot(session, shown_section(session), LIGHT, for_export=True)
        if show.answer and session.frame and not session.frame.timeline.finished:
            keys = step_keys(session.scene, LIGHT)
            unused = unused_keys(session.scene, session.frame, keys)
            plot.legend = [*plot.legend, *(key for key in keys if key not in unused)]
        plot.caption = in_one_line(shown_headlines(session, details=True)) if show.answer else ""
        if not (plot.caption or self._is_printed):
            # Its line keeps its room, so that a drawn guess stays in place.
            plot.caption = "\u200b"
        if self._is_printed and not (
            show.probability or show.bump or show.eigenfunction is not None
        ):
            # The shading by f only repeats the lines, and would take much ink.
            plot.shapes = [shape for shape in plot.shapes if not isinstance(shape, Image)]
        return plot


def _words_of(plot: Plot) -> list[str]:
    return plot_words(replace(plot, caption=""))


def _with_labels_in_view(scene: Scene, labels: Sequence[Annotation]) -> Scene:
    """Widen the view for a label that was placed where only a taller or wider window shows."""
    (low, high), places = scene.view.corners, np.array([label.position for label in labels])
    if not labels or scene.along_f or ((low <= places) & (places <= high)).all():
        return scene
    low, high = np.minimum(low, places.min(axis=0)), np.maximum(high, places.max(axis=0))
    return replace(scene, view=Rect.centred((low + high) / 2, 0.58 * (high - low)))


def newly_pinned(step: Step, stage: int) -> str:
    """Return the formula that a stage pins, unless a reader of a page has only just seen it."""
    staging, earlier = step.snapshots[stage].staging, step.snapshots[:stage]
    is_repeat = any(staging.formula in (each.stage.text + each.staging.formula) for each in earlier)
    return "" if is_repeat else staging.pinned_text
