"""The numbers that a lesson's text can name, each read from the running model."""

import difflib
import math
import re
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from svmstudio.analysis.feature_map import feature_map
from svmstudio.analysis.feature_text import polynomial
from svmstudio.analysis.headlines import error_text
from svmstudio.analysis.metrics import Metrics
from svmstudio.analysis.report import Report
from svmstudio.analysis.votes import votes_at
from svmstudio.arrays import Floats
from svmstudio.documents.lessons import Lesson
from svmstudio.engine.frame import Frame
from svmstudio.errors import InputError
from svmstudio.kernels.rbf import NOTATIONS, Rbf
from svmstudio.machines.options import Task
from svmstudio.machines.solution import Solution
from svmstudio.session import queries
from svmstudio.session.job_manager import JobResult
from svmstudio.session.session import Session
from svmstudio.wording import number, percent

WAITING, HIDDEN, NOT_HERE = "…", "?", "–"
_MAX_LISTED = 8


@dataclass(frozen=True)
class Placeholder:
    meaning: str
    read: Callable[[Session], str]


def reading_of(session: Session, name: str) -> str:
    try:
        return PLACEHOLDERS[name].read(session)
    except InputError:
        return NOT_HERE


def _of_report(meaning: str, read: Callable[[Frame, Report], object]) -> Placeholder:
    def guarded(session: Session) -> str:
        frame = session.frame if session.dragging else session.current
        if not session.scene.show.answer:
            return HIDDEN
        if frame is None or frame.report is None:
            return NOT_HERE if frame and frame.error else WAITING
        return _written(read(frame, frame.report))

    return Placeholder(meaning, guarded)


def _of_metrics(meaning: str, read: Callable[[Metrics], object]) -> Placeholder:
    return _of_report(meaning, lambda frame, _: frame.metrics and read(frame.metrics))


def _of_solution(meaning: str, read: Callable[[Frame, Solution], object]) -> Placeholder:
    return _of_report(meaning, lambda frame, r: r.solution and read(frame, r.solution))


def _of_answer(
    meaning: str, ask: Callable[[Session], JobResult], read: Callable[..., object]
) -> Placeholder:
    def guarded(session: Session) -> str:
        answer = ask(session)
        if answer.value is None or not (answer.done or (answer.stale and session.dragging)):
            return NOT_HERE if answer.error or answer.done else WAITING
        return _written(read(answer.value, session.scene))

    return Placeholder(meaning, guarded)


def _written(value: object) -> str:
    if isinstance(value, int | np.integer):
        return f"{value:,}"
    return number(value) if isinstance(value, float) else NOT_HERE if value is None else str(value)


def _listed(values: Floats) -> str:
    shown = [number(value) for value in values[:_MAX_LISTED].tolist()]
    return f"({', '.join(shown + ['…'] * (len(values) > _MAX_LISTED))})"


def _clean(value: float | None, solution: Solution) -> float | None:
    """Rounding error is not shown as a value."""
    return value if value is None or abs(value) > 1e-9 * np.abs(solution.values).max() else 0.0


def _weights(_: Frame, found: Solution) -> str:
    return _listed(feature_map(found.expansion.kernel, found.part.points.shape[1]).weights(found))


def _polynomial(_: Frame, found: Solution) -> str:
    return polynomial(feature_map(found.expansion.kernel, found.part.points.shape[1]), found)


def _at_probe(frame: Frame, found: Solution) -> float | None:
    probe = frame.scene.probe
    return probe and votes_at(found, frame.scene.to_kernel(np.array(probe))).f


def _validation(session: Session) -> JobResult:
    return queries.estimate(session) if session.scene.tunable else JobResult(done=True)


def _width(session: Session) -> float | None:
    kernel, notation = session.scene.options.kernel, NOTATIONS[session.scene.show.notation]
    return (
        notation.value(kernel.gamma)
        if isinstance(kernel, Rbf) and notation.factor
        else kernel.width
    )


def _lit_slack(session: Session) -> str:
    def read(_: Frame, report: Report) -> float | None:
        rows = session.selection[session.selection < len(report.slack)]
        return float(report.slack[rows].sum()) if len(rows) else None

    return _of_report("", read).read(session)


def _setting(meaning: str, read: Callable[[Session], object]) -> Placeholder:
    return Placeholder(meaning, lambda session: _written(read(session)))


PLACEHOLDERS = {
    "points": _setting("how many points there are", lambda s: len(s.scene.points)),
    "C": _setting("the penalty C", lambda s: s.scene.options.C),
    "sigma": _setting("the RBF width σ", _width),
    "mean_distance": _of_answer(
        "the mean distance between points", queries.mean_distance, lambda found, _: found
    ),
    "nu": _setting("the fraction ν", lambda s: s.scene.options.nu),
    "epsilon": _setting("the tube's ε", lambda s: s.scene.options.epsilon),
    "support_vectors": _of_metrics("points with α > 0", lambda m: m.n_support),
    "bounded": _of_metrics("support vectors at the limit", lambda m: m.n_bounded),
    "free": _of_metrics("the other support vectors", lambda m: m.n_support - m.n_bounded),
    "errors": _of_metrics("training errors, or outliers", lambda m: m.n_errors),
    "slack": _of_metrics("total slack Σξ", lambda m: m.total_slack),
    "lit_slack": Placeholder("the slack of the selected points", _lit_slack),
    "machines": _of_metrics("two-class machines", lambda m: m.n_functions),
    "rmse": _of_report(
        "training RMSE of a regression",
        lambda f, _: (
            f.metrics.training_error if f.metrics and f.scene.task == Task.REGRESS else None
        ),
    ),
    "objective": _of_metrics("the primal objective", lambda m: m.primal),
    "margin": _of_metrics("the margin 2/‖w‖", lambda m: None if m.margin == math.inf else m.margin),
    "b": _of_solution("the offset b", lambda _, s: _clean(s.expansion.b, s)),
    "w": _of_solution("w, for a linear or polynomial kernel", _weights),
    "f": _of_solution("f as a polynomial, for those kernels", _polynomial),
    "alpha": _of_solution("the first eight multipliers", lambda _, s: _listed(s.alpha)),
    "dual": _of_metrics("the dual objective", lambda m: m.dual),
    "gap": _of_solution(
        "the duality gap", lambda frame, s: frame.metrics and _clean(frame.metrics.gap, s)
    ),
    "violation": _of_solution("the worst KKT violation", lambda _, s: _clean(s.violation, s)),
    "share": _of_solution("the component's share of variance", lambda _, s: percent(s.share)),
    "probe": _of_solution("f at the probe", _at_probe),
    "step": _of_report("the solver's present step", lambda frame, _: frame.timeline.step),
    "steps": _of_report("all its steps", lambda frame, _: frame.timeline.length),
    "clusters": _of_metrics("clusters found", lambda m: m.n_clusters),
    "test_error": _of_report(
        "the error on the test points",
        lambda f, _: f.marks and error_text(f.marks.error, f.scene.task),
    ),
    "validation_error": _of_answer(
        "the error by the Tune tab's validation",
        _validation,
        lambda found, scene: error_text(found.error, scene.task) if scene.show.answer else HIDDEN,
    ),
    "negative_eigenvalues": _of_answer(
        "how many eigenvalues of K are negative", queries.spectrum, lambda s, _: s.negative
    ),
    "least_eigenvalue": _of_answer(
        "the smallest eigenvalue of K",
        queries.spectrum,
        lambda s, _: float(s.values[-1]) * bool(abs(s.values[-1]) > s.noise),
    ),
    "rank": _of_answer("the rank of K", queries.spectrum, lambda s, _: s.rank),
    "your_margin": _of_answer("the drawn line's margin", queries.guess, lambda s, _: s.margin),
    "your_errors": _of_answer("the drawn line's errors", queries.guess, lambda s, _: s.errors),
}


def misspelt_placeholders(lesson: Lesson) -> tuple[str, ...]:
    """Return a warning for the first few words in braces that are nearly placeholders."""
    text = "\n".join(words for step in lesson.steps for words in (step.text, step.task))
    names = dict.fromkeys(re.findall(r"\{(\w{3,30})\}", re.sub(r"\$[^$\n]+\$", "", text)))
    unknown = [name for name in names if name not in PLACEHOLDERS][:_MAX_LISTED]
    return tuple(
        f"{{{name}}} is shown as typed. Did you mean {{{close[0]}}}?"
        for name in unknown
        if (close := difflib.get_close_matches(name, PLACEHOLDERS, 1, 0.7))
    )
