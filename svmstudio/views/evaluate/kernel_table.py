"""Tune every kernel on the same folds, and list the results."""

from collections.abc import Generator
from functools import partial
from html import escape

from PySide6.QtWidgets import QWidget

from svmstudio.base.settings import Setting
from svmstudio.scene.document import edits
from svmstudio.scene.document.parts import Part
from svmstudio.scene.document.scene import Scene
from svmstudio.scene.engine.jobs import Job
from svmstudio.scene.solved.headlines import error_text
from svmstudio.scene.validation.choosing import tuned_to
from svmstudio.scene.validation.comparison import Comparison, TunedKernel, compare_kernels
from svmstudio.scene.validation.pool import cores
from svmstudio.scene.validation.scene_splits import cv_setup_of, for_search
from svmstudio.svm.kernels import KERNELS, Kernel, featured_kernels
from svmstudio.workbench.drawing.picture import model_name
from svmstudio.workbench.session.job_manager import JobResult
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.widgets.bindings import checked_when, enabled_when, shown_when
from svmstudio.workbench.widgets.controls import button, live_label
from svmstudio.workbench.widgets.layouts import column, row, set_accessible_text
from svmstudio.workbench.widgets.terms import TermLabel

_COMPARING = Setting(False, ends_with_data=True)


def _compare(scene: Scene, kernels: list[Kernel]) -> Generator[Comparison | None, None, Comparison]:
    return compare_kernels(for_search(cv_setup_of(scene)), scene.options, kernels, cores())


_COMPARISON = Job(
    "comparison",
    _compare,
    reads=Part.MACHINE_KIND | Part.VALIDATION | Part.BALANCE,
    long=True,
    title="Tuning each kernel",
)


def _request(session: Session) -> JobResult:
    # Choosing a row changes the kernel and the searched values, and must not start it all again.
    kernels = [edits.kernel_named(session.scene, name) for name in featured_kernels()]
    kernels = [k.updated(**{k.parameters[0].name: 1}) if k.parameters else k for k in kernels]
    return session.jobs.ask(_COMPARISON, session.scene, kernels)


def _tuned(session: Session, kernel_name: str) -> TunedKernel | None:
    if not session.setting(_COMPARING) or not session.scene.tunable:
        return None
    result = _request(session)
    tuned = result.value.results if result.value else ()
    return next((each for each in tuned if each.options.kernel.name == kernel_name), None)


def _kernel_row(session: Session, name: str) -> QWidget:
    def text() -> str:
        scene, tuned = session.scene, _tuned(session, name)
        if tuned is None:
            result = _request(session)
            state = (
                "no solution" if result.done and not result.error else result.error or "waiting…"
            )
            return f"{KERNELS[name].title}: {escape(state)}"
        error, spread = (
            error_text(each, scene.task) for each in (tuned.error, tuned.standard_error)
        )
        setting = model_name(tuned_to(scene, tuned.options, *tuned.axes), scene.show.notation)
        return f"<b>{error}</b> ± {spread}<br>{escape(setting)}"

    def use() -> None:
        if tuned := _tuned(session, name):
            # The winner of the table owes some of its score to the luck of that choice too.
            has_won = tuned is _request(session).value.best
            compared = tuple(featured_kernels()) if has_won else ()
            session.edit(
                "Use a tuned kernel",
                lambda scene: tuned_to(scene, tuned.options, *tuned.axes, compared=compared),
            )

    summary = live_label(session, text, rich=True, lazy=True)
    summary.setAccessibleName(f"{KERNELS[name].title}, tuned")
    use_button = button("Use", "", use)
    set_accessible_text(
        use_button, f"Use {KERNELS[name].title}", "Train with this kernel and setting."
    )
    enabled_when(session, use_button, lambda: use_button.isVisible() and _tuned(session, name))
    return row((summary, 1), use_button)


def kernel_table(session: Session) -> QWidget:
    """Return a button that tunes every kernel on the same folds, with the results below it."""

    def is_comparing() -> bool:
        return session.setting(_COMPARING)

    start = button(
        "Tune each kernel",
        "Tune the four kernels on the same folds, and list their validation errors.",
        lambda: session.set_setting(_COMPARING, not is_comparing()),
    )
    heading = TermLabel(session, "Validation error ± its standard error", "hint")
    rows = column(heading, *map(partial(_kernel_row, session), featured_kernels()), spacing=4)
    return column(
        checked_when(session, start, is_comparing), shown_when(session, rows, is_comparing)
    )
