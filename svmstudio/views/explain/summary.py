"""Say in plain words what the plot shows, and what to try next."""

from collections.abc import Callable
from functools import partial
from typing import assert_never

from PySide6.QtWidgets import QWidget

from svmstudio.base import number
from svmstudio.classroom.playing import playback
from svmstudio.course.format.course import course
from svmstudio.course.format.staging import SUMMARY_VIEW
from svmstudio.course.rules.course_progress import bookmark_of, lesson_to_continue
from svmstudio.scene.engine.frame import Frame, Timeline
from svmstudio.scene.solved.report import Report
from svmstudio.scene.solved.roles import describe, numbers_of
from svmstudio.svm.machines.options import Task
from svmstudio.views.explain import explanations
from svmstudio.views.explain.maths.description import describe_picture
from svmstudio.views.explain.places import PLACES
from svmstudio.views.explain.solution_box import solution_box
from svmstudio.workbench.charts.chart_view import ChartView
from svmstudio.workbench.charts.view import Finding, Section
from svmstudio.workbench.commands import editing, guiding
from svmstudio.workbench.drawing.readouts import point_name
from svmstudio.workbench.session import plot_jobs
from svmstudio.workbench.session.glide import Glide
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.widgets.bindings import (
    bind,
    bind_while_visible,
    checked_when,
    scaled,
    shown_when,
)
from svmstudio.workbench.widgets.controls import button, expander, live_label
from svmstudio.workbench.widgets.layouts import (
    STRETCH,
    column,
    label,
    row,
    scrolling,
    set_accessible_text,
    tinted,
)
from svmstudio.workbench.widgets.terms import TermLabel
from svmstudio.workbench.widgets.trouble_box import TroubleBox
from svmstudio.workbench.words.happening import happening
from svmstudio.workbench.words.phrases import NOUNS, share_of
from svmstudio.workbench.words.suggestions import SUGGESTIONS, Suggestion, offered

_GLIDE_MILLISECONDS = 1300


def _find(_: Session, frame: Frame) -> Finding:
    scene, metrics, line = frame.scene, frame.metrics, NOUNS[frame.scene.task].line
    if metrics is None:
        return Finding(f"There is no {line} yet")
    if not frame.timeline.finished:
        doing = "is settling" if frame.timeline.is_settling else "is not finished yet"
        return Finding(f"The {line} {doing}")
    n_points, n_errors = metrics.n_points, metrics.n_errors
    match scene.task:
        case Task.CLASSIFY if not n_errors:
            return Finding(f"All {n_points:,} training points are on the correct side")
        case Task.CLASSIFY:
            return Finding(
                f"{share_of(n_errors, n_points, 'training point', 'is')} on the wrong side"
            )
        case Task.REGRESS:
            return Finding(
                f"The curve is typically {number(metrics.training_error)} from a training point"
            )
        case Task.NOVELTY:
            return Finding(
                f"{share_of(n_errors, n_points, 'point', 'lies')} outside the normal region"
            )
        case Task.FEATURES:
            return Finding(
                f"This is component {(metrics.component or 0) + 1} of {metrics.n_functions}"
            )
        case unknown:
            assert_never(unknown)


def _summary(session: Session) -> QWidget:
    def is_first_sight() -> bool:
        return session.state.guide.change is None and plot_jobs.selected_row(session) is None

    def has_picture() -> bool:
        """The plot itself says why there is no solution."""
        return not (session.frame and session.frame.error and len(session.scene.points))

    def prose(name: str, text: Callable[[], str], *earlier: TermLabel) -> TermLabel:
        body = live_label(session, text, "prose", lazy=True)
        body.setAccessibleName(name)
        body.follow(*earlier)
        return body

    def titled(body: TermLabel, title: str) -> QWidget:
        return column(label(title.upper(), "heading"), body, spacing=3)

    def introduce() -> str:
        return f"{session.scene.machine.title}. {session.scene.machine.help}"

    introduction = prose("Introduction", introduce)
    change = prose("What just happened", partial(_change_text, session))
    picture = prose("In this picture", partial(_picture_text, session), introduction, change)
    trouble = TroubleBox(
        session, lambda: explanations.trouble(session) if _is_finished(session) else None
    )
    places = ChartView(session, PLACES)  # It takes only the room that the text leaves.
    scaled(session, places, places.setMaximumHeight, 220)
    text = column(
        shown_when(session, introduction, is_first_sight),
        trouble,
        _selected_point(session),
        shown_when(
            session,
            titled(change, "What just happened"),
            partial(_shows_change, session),
            results=True,
        ),
        shown_when(session, titled(picture, "In this picture"), has_picture, results=True),
        (places, 1000),
        STRETCH,
        spacing=10,
    )
    bind_while_visible(session, text, trouble.refresh)
    return scrolling(text, "sheet")


def _next_things(session: Session) -> QWidget:
    def has_own_task() -> object:
        state, is_writing = session.state.playback, session.state.authoring.step_index is not None
        return session.scene.source or state.lesson or state.detour or is_writing

    things = column(_suggestions(session), _course_button(session))
    return column(shown_when(session, things, lambda: not has_own_task()))


def _course_button(session: Session) -> QWidget:
    def refresh() -> None:
        name, step_index = bookmark_of(session.state.homework.work)
        unfinished = lesson_to_continue(session.state.playback.places, session.state.homework.work)
        number = list(course()).index(unfinished or name) + 1
        if unfinished or step_index:
            widget.setText(f"Continue lesson {number}")
        else:
            widget.setText("Start the course" if number == 1 else f"Start lesson {number}")

    def go_on() -> None:
        if unfinished := lesson_to_continue(
            session.state.playback.places, session.state.homework.work
        ):
            playback.resume_course(session, unfinished)
        else:
            playback.begin_course(session, *bookmark_of(session.state.homework.work))

    widget = button(
        "Start the course", "Begin the lesson that you have reached. Your own points are kept.",
        go_on,
        "primary",
    )  # fmt: skip
    bind(session, widget, refresh)
    return widget


def _is_finished(session: Session) -> bool:
    """Tell whether the main plot shows the solution, and not an earlier step of a replay."""
    return session.frame is not None and session.frame.timeline.finished


def _picture_text(session: Session) -> str:
    frame = plot_jobs.shown_frame(session)
    return " ".join(describe_picture(frame)) if frame else "The solver is at work."


def _shows_change(session: Session) -> bool:
    timeline = session.frame.timeline if session.frame else Timeline()
    is_paused = not (timeline.finished or timeline.playing)
    return bool(session.state.guide.change) and len(session.selection) != 1 and not is_paused


def _change_text(session: Session) -> str:
    if _is_finished(session) and (sentences := explanations.last_change(session)):
        return " ".join(sentences)
    if session.dragging:
        return "Let go to see what changed."
    return (happening(session.frame) if session.frame else "") or "Working it out…"


def _selected_point(session: Session) -> QWidget:
    def about_point(describe_row: Callable[[Report, int], str]) -> str:
        frame, row = session.current_frame, plot_jobs.selected_row(session)
        if row is None or frame is None or frame.report is None or session.scene.show.shows_part:
            return ""
        return describe_row(frame.report, row)

    def title() -> str:
        row = plot_jobs.selected_row(session)
        return "" if row is None else point_name(session.scene, row)

    def removal() -> str:
        sentences = explanations.removal(session) if _is_finished(session) else None
        return " ".join(sentences or ["Working it out…"])

    role = live_label(session, partial(about_point, describe), lazy=True)
    role.setAccessibleName("The point's role")
    what_if = button(
        "What if we remove it?", "Draw the solution that training without this point would give.",
        lambda: editing.set_shown(session, "ghost", not session.scene.show.ghost),
    )  # fmt: skip
    answer = live_label(session, removal, lazy=True)
    answer.setAccessibleName("Without the point")
    box = column(
        live_label(session, title, "name"),
        role,
        live_label(session, partial(about_point, numbers_of), "hint", lazy=True),
        checked_when(session, what_if, lambda: session.scene.show.ghost),
        shown_when(session, answer, lambda: session.scene.show.ghost),
        spacing=4,
        margins=(7, 6, 7, 7),
    )
    return shown_when(session, tinted(box), lambda: plot_jobs.selected_row(session) is not None)


def _suggestions(session: Session) -> QWidget:
    def is_open() -> bool:
        return session.state.guide.suggestions_open

    heading = expander(
        session, "Things to try", "Fold or unfold this list.",
        is_open, lambda on: session.set_guide(suggestions_open=on),
    )  # fmt: skip
    glide = Glide(session, heading, _GLIDE_MILLISECONDS)
    rows = column(*(_suggestion(session, each, glide) for each in SUGGESTIONS), spacing=3)
    things = column(heading, shown_when(session, rows, is_open), spacing=2)
    return shown_when(session, things, lambda: offered(session.scene, session.state.guide.tried))


def _suggestion(session: Session, suggestion: Suggestion, glide: Glide) -> QWidget:
    def refresh() -> None:
        is_done = suggestion.key_in(session.scene) in session.state.guide.tried
        tick.setText("✓" if is_done else "○")
        tick.setFixedWidth(session.theme.px(13))
        tick.setAccessibleDescription("done" if is_done else "not done")

    tick = label(role="name")
    tick.setAccessibleName(suggestion.text)
    bind(session, tick, refresh)
    show = button("show", "", partial(guiding.demonstrate, session, suggestion, glide), "link")
    set_accessible_text(show, f"Show: {suggestion.text}", "Watch this being done for you.")
    line = row(tick, (TermLabel(session, suggestion.text), 1), show, spacing=3)
    return shown_when(
        session, line, lambda: suggestion in offered(session.scene, session.state.guide.tried)
    )


SUMMARY = Section(
    name=SUMMARY_VIEW,
    title="Summary",
    question="What does the plot show?",
    keywords="explain picture meaning ringed points support vectors what changed remove a point",
    work=PLACES.work,
    find=_find,
    body=_summary,
    min_height=110,
    controls=_next_things,
    options=solution_box,
    options_title="w, b and Σα",
    options_keywords=(
        "Read or copy the weights w, the offset or bias b, the norm and the sum of alpha."
    ),
)
