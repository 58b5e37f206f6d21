"""Tune every kernel on the same folds, for a fair contest between them."""

from collections.abc import Generator

from PySide6.QtWidgets import QWidget

from svmstudio.base import InputError, Sliced
from svmstudio.base.cores import cores
from svmstudio.base.slices import quietly
from svmstudio.scene.document import edits
from svmstudio.scene.document.parts import Part
from svmstudio.scene.document.scene import Scene
from svmstudio.scene.engine.jobs import Job
from svmstudio.scene.validation.choosing import tuned_to
from svmstudio.scene.validation.comparison import Comparison, TunedKernel, compare_kernels
from svmstudio.scene.validation.scene_splits import cv_setup_of, for_search
from svmstudio.svm.kernels import Kernel, featured_kernels
from svmstudio.workbench.session.job_manager import JobResult
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.widgets.bindings import checked_when
from svmstudio.workbench.widgets.controls import button


def _compare(scene: Scene, kernels: list[Kernel]) -> Generator[Comparison | None, None, Comparison]:
    return compare_kernels(for_search(cv_setup_of(scene)), scene.options, kernels, cores())


_COMPARISON = Job(
    "comparison",
    _compare,
    reads=Part.MACHINE_KIND | Part.VALIDATION | Part.BALANCE,
    long=True,
    title="Tuning each kernel",
)


def _kernels_of(scene: Scene) -> list[Kernel]:
    # Choosing a tile changes the kernel and the searched values, and must not start it all again.
    kernels = [edits.kernel_named(scene, name) for name in featured_kernels()]
    return [k.updated(**{k.parameters[0].name: 1}) if k.parameters else k for k in kernels]


def _request(session: Session) -> JobResult:
    return session.jobs.ask(_COMPARISON, session.scene, _kernels_of(session.scene))


def _is_asked_for(scene: Scene) -> bool:
    return scene.studies.tunes_kernels and scene.tunable


def comparison_of(session: Session) -> JobResult | None:
    """Return the tuning of the kernels, if the user has asked for it."""
    return _request(session) if _is_asked_for(session.scene) else None


def tuned_for_report(scene: Scene) -> Sliced[tuple[TunedKernel, ...]]:
    """Tune the kernels if the user has asked for it, and the folds allow it."""
    if not _is_asked_for(scene):
        return ()
    try:
        return (yield from quietly(_compare(scene, _kernels_of(scene)))).results
    except InputError:
        return ()


def tuned_kernels(session: Session) -> dict[str, TunedKernel]:
    """Return each kernel that has a solution by its name, once all of them are tuned."""
    result = comparison_of(session)
    results = result.value.results if result and result.done and result.value else ()
    return {each.options.kernel.name: each for each in results}


def use_tuned(session: Session, tuned: TunedKernel) -> None:
    # The winner owes some of its score to the luck of that choice too.
    compared = tuple(featured_kernels()) if tuned is _request(session).value.best else ()
    session.edit(
        "Use a tuned kernel",
        lambda scene: tuned_to(scene, tuned.options, *tuned.axes, compared=compared),
    )


def tuning_button(session: Session) -> QWidget:
    start = button(
        "Tune each kernel",
        "Tune the four kernels on the same folds, and show each at its best setting.",
        lambda: session.edit(
            "Tune each kernel",
            lambda scene: edits.set_study(scene, tunes_kernels=not scene.studies.tunes_kernels),
        ),
    )
    return checked_when(session, start, lambda: session.scene.studies.tunes_kernels)
