"""Measures are the numbers that a lesson's text can name, and that its goals can bound."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

import numpy as np

from svmstudio.base import Floats, InputError, Ints, Sliced, number, percent
from svmstudio.base.slices import quietly
from svmstudio.course.format.stages import Snapshot
from svmstudio.scene.document.scene import Scene
from svmstudio.scene.engine.final_frame import solved
from svmstudio.scene.engine.frame import Frame
from svmstudio.scene.engine.frame_at import frame_at
from svmstudio.scene.engine.run import SolveMode, SolverRun
from svmstudio.scene.solved import guess
from svmstudio.scene.solved.feature_map import feature_map
from svmstudio.scene.solved.feature_text import polynomial, without_noise
from svmstudio.scene.solved.headlines import error_text
from svmstudio.scene.solved.metrics import Metrics
from svmstudio.scene.solved.report import Report
from svmstudio.scene.solved.spectrum import Spectrum, spectrum_of
from svmstudio.scene.solved.votes import votes_at
from svmstudio.scene.validation.estimate import estimate_of
from svmstudio.scene.validation.search_axes import mean_distance
from svmstudio.svm.kernels.rbf import NOTATIONS, Rbf
from svmstudio.svm.machines.options import Task
from svmstudio.svm.machines.probability import calibrate
from svmstudio.svm.machines.solution import Solution

WAITING, HIDDEN, UNAVAILABLE = "…", "?", "–"
_MAX_LISTED = 8
Value = float | str | None


@dataclass(frozen=True, eq=False)
class Subject:
    """What is measured: a scene, a frame of its solution, and the rows that are selected."""

    scene: Scene
    frame: Frame | None
    selection: Ints


@dataclass(frozen=True)
class Measure:
    """A number with its description for authors, and the function that computes it."""

    meaning: str
    compute: Callable[[Subject], Value | Sliced[Value]]
    needs_frame: bool = True
    is_slow: bool = False
    """Whether it must be computed on a worker."""
    is_error: bool = False
    """Whether it is written as a percentage, except in regression."""


def measured(name: str, subject: Subject) -> Sliced[Value]:
    """Return the value of a measure, or None if it has none for this subject."""
    try:
        result = MEASURES[name].compute(subject)
        if result is None or isinstance(result, int | float | str):
            return result
        return (yield from result)
    except InputError:
        return None


def value_text(name: str, value: Value, scene: Scene) -> str:
    if value is None or isinstance(value, str):
        return value or UNAVAILABLE
    if MEASURES[name].is_error:
        return error_text(value, scene.task)
    return f"{value:,}" if isinstance(value, int) else number(value)


def texts_at(snapshot: Snapshot, names: Iterable[str]) -> Sliced[dict[str, str]]:
    """Solve a snapshot of a lesson as it is played, and return the text of each named measure."""
    scene, pause_at = snapshot.numbered.scene, snapshot.staging.pause_at
    if pause_at is None and not snapshot.staging.replay:
        frame = yield from solved(scene)
    else:
        run = SolverRun(scene, SolveMode.BRIEF, {})
        yield from run.to_end()
        step = len(run) if pause_at is None else min(pause_at, len(run))
        frame = yield from frame_at(run, scene, run.timeline(step, False))
    subject, texts = Subject(scene, frame, np.array(snapshot.selected_rows, np.int64)), {}
    for name in names:
        texts[name] = value_text(name, (yield from measured(name, subject)), scene)
    return texts


def _of_scene(meaning: str, read: Callable[[Scene], Value]) -> Measure:
    return Measure(meaning, lambda subject: read(subject.scene), needs_frame=False)


def _of_report(meaning: str, read: Callable[[Subject, Frame, Report], Value]) -> Measure:
    def compute(subject: Subject) -> Value:
        frame = subject.frame
        return read(subject, frame, frame.report) if frame and frame.report else None

    return Measure(meaning, compute)


def _of_frame(meaning: str, read: Callable[[Frame], Value]) -> Measure:
    return _of_report(meaning, lambda _, frame, __: read(frame))


def _of_metrics(meaning: str, read: Callable[[Metrics], Value]) -> Measure:
    return _of_frame(meaning, lambda frame: read(frame.metrics) if frame.metrics else None)


def _of_solution(meaning: str, read: Callable[[Subject, Solution], Value]) -> Measure:
    return _of_report(meaning, lambda s, _, r: read(s, r.solution) if r.solution else None)


def _of_selection(meaning: str, read: Callable[[Report], Floats]) -> Measure:
    def total(subject: Subject, _: Frame, report: Report) -> Value:
        rows = subject.selection[subject.selection < len(report.alpha)]
        return float(read(report)[rows].sum()) if len(rows) else None

    return _of_report(meaning, total)


def _of_spectrum(meaning: str, read: Callable[[Spectrum], Value]) -> Measure:
    def compute(subject: Subject) -> Sliced[Value]:
        return read((yield from spectrum_of(subject.scene.data, subject.scene.options.kernel)))

    return Measure(meaning, compute, needs_frame=False, is_slow=True)


def _of_line(meaning: str, read: Callable[[guess.Score], Value]) -> Measure:
    measure = _of_scene(meaning, lambda scene: read(guess.score(scene)) if scene.guessing else None)
    return replace(measure, is_slow=True)


def _list_text(values: Floats) -> str:
    shown = [number(value) for value in values[:_MAX_LISTED].tolist()]
    if len(values) > _MAX_LISTED:
        shown.append("…")
    return f"({', '.join(shown)})"


def _gap(_: Subject, frame: Frame, report: Report) -> float | None:
    gap = frame.metrics.gap if frame.metrics else None
    return without_noise(gap, report.solution) if gap is not None and report.solution else None


def _weights(_: Subject, solution: Solution) -> str:
    features = feature_map(solution.expansion.kernel, solution.problem.points.shape[1])
    weights = features.weights(solution)
    return _list_text(np.where(np.abs(weights) > 1e-9 * np.abs(weights).max(), weights, 0.0))


def _polynomial(_: Subject, solution: Solution) -> str:
    features = feature_map(solution.expansion.kernel, solution.problem.points.shape[1])
    return polynomial(features, solution)


def _at_probe(subject: Subject, solution: Solution) -> float | None:
    scene = subject.scene
    if scene.probe is None:
        return None
    return without_noise(votes_at(solution, scene.to_kernel(np.array(scene.probe))).f, solution)


def _balance(_: Subject, solution: Solution) -> str:
    """Write each class's multipliers as a sum, with the two sums on the two sides of an equals."""
    sides = []
    for sign in (-1, 1):
        alpha = solution.alpha[(solution.problem.target == sign) & (solution.alpha > 0)]
        terms = alpha.tolist() if 0 < len(alpha) <= 4 else [float(alpha.sum())]
        sides.append(" + ".join(map(number, terms)))
    is_balanced = abs(solution.alpha @ solution.problem.target) <= 1e-6 * solution.alpha.sum()
    return (" = " if is_balanced else " ≠ ").join(sides)


def _mistakes(meaning: str, of_positives: bool) -> Measure:
    def read(subject: Subject, frame: Frame, report: Report) -> Value:
        scene, scores = frame.scene, frame.test_scores
        if not scene.two_classes:
            return None
        f, labels = report.values, scene.labels
        if scores is not None and scores.values is not None:
            f, labels = scores.values, scores.tests.labels
        is_positive = labels == scene.present[-1]
        is_wrong = (f >= subject.scene.active_threshold) != is_positive
        return int((is_wrong & (is_positive == of_positives)).sum())

    return _of_report(f"{meaning}, among the test points if there are any", read)


def _validation_error(subject: Subject) -> Sliced[Value]:
    scene = subject.scene
    if not scene.tunable:
        return None
    return (yield from quietly(estimate_of(scene))).error


def _probability(subject: Subject) -> Sliced[Value]:
    scene, report = subject.scene, subject.frame.report if subject.frame else None
    if report is None or scene.probe is None or not scene.two_classes:
        return None
    calibration = yield from calibrate(report.fitted)
    decisions = report.fitted.decisions(scene.features_at(np.array([scene.probe])))
    return percent(float(calibration.probabilities(decisions)[0, scene.present[-1]]))


def _width(scene: Scene) -> float | None:
    kernel, notation = scene.options.kernel, NOTATIONS[scene.show.notation]
    has_notation = isinstance(kernel, Rbf) and notation.factor
    return notation.value(kernel.values["gamma"]) if has_notation else kernel.width


def _least_eigenvalue(spectrum: Spectrum) -> float:
    least = float(spectrum.values[-1])
    return least if abs(least) > spectrum.noise else 0.0


def _rmse(frame: Frame) -> float | None:
    is_regression = frame.scene.task == Task.REGRESS
    return frame.metrics.training_error if frame.metrics and is_regression else None


_TEST_ERROR = _of_frame(
    "the error on the test points", lambda f: f.test_scores.error if f.test_scores else None
)
_MEAN_DISTANCE = _of_scene(
    "the mean distance between points", lambda scene: mean_distance(scene.data.points)
)
MEASURES = {
    "points": _of_scene("how many points there are", lambda scene: len(scene.points)),
    "test_points": _of_scene(
        "how many test points there are", lambda s: len(s.tests.points) if s.tests else None
    ),
    "features": _of_scene("how many features there are", lambda scene: scene.n_features),
    "C": _of_scene("the penalty C", lambda scene: float(scene.options.C)),
    "sigma": _of_scene("the RBF width σ", _width),
    "mean_distance": replace(_MEAN_DISTANCE, is_slow=True),
    "nu": _of_scene("the fraction ν", lambda scene: scene.options.nu),
    "epsilon": _of_scene("the tube's ε", lambda scene: scene.options.epsilon),
    "threshold": _of_scene("the threshold on f", lambda scene: scene.threshold),
    "support_vectors": _of_metrics("points with α > 0", lambda m: m.n_support),
    "bounded": _of_metrics("support vectors at the limit", lambda m: m.n_bounded),
    "free": _of_metrics("the other support vectors", lambda m: m.n_support - m.n_bounded),
    "errors": _of_metrics("training errors, or outliers", lambda m: m.n_errors),
    "missed": _mistakes("false negatives", of_positives=True),
    "false_positives": _mistakes("false positives", of_positives=False),
    "slack": _of_metrics("total slack Σξ", lambda m: m.total_slack),
    "lit_slack": _of_selection("the slack of the selected points", lambda r: r.slack),
    "lit_alpha": _of_selection("the α of the selected points", lambda r: r.weights),
    "machines": _of_metrics("two-class machines", lambda m: m.n_functions),
    "rmse": _of_frame("training RMSE of a regression", _rmse),
    "objective": _of_metrics("the primal objective", lambda m: m.primal),
    "margin": _of_metrics("the margin 2/‖w‖", lambda m: None if m.margin == math.inf else m.margin),
    "norm_squared": _of_solution("‖w‖², in feature space", lambda _, s: s.norm_squared),
    "b": _of_solution("the offset b", lambda _, s: without_noise(s.expansion.b, s)),
    "w": _of_solution("w, for a linear or polynomial kernel", _weights),
    "f": _of_solution("f as a polynomial, for those kernels", _polynomial),
    "alpha": _of_solution("the first eight multipliers", lambda _, s: _list_text(s.alpha)),
    "balance": _of_solution("the two classes' multipliers, as equal sums", _balance),
    "dual": _of_metrics("the dual objective", lambda m: m.dual),
    "gap": _of_report("the duality gap", _gap),
    "violation": _of_solution(
        "the worst KKT violation", lambda _, s: without_noise(s.violation, s)
    ),
    "share": _of_solution("the component's share of variance", lambda _, s: percent(s.share)),
    "probe": _of_solution("f at the new case", _at_probe),
    "probability": Measure("the probability of the later class there", _probability, is_slow=True),
    "step": _of_frame("the solver's present step", lambda frame: frame.timeline.n_steps),
    "steps": _of_frame(
        "all its steps",
        lambda frame: frame.timeline.n_steps if frame.timeline.finished else frame.timeline.length,
    ),
    "clusters": _of_metrics("clusters found", lambda m: m.n_clusters),
    "test_error": replace(_TEST_ERROR, is_error=True),
    "validation_error": Measure(
        "the error by the Test view's validation", _validation_error, is_slow=True, is_error=True
    ),
    "negative_eigenvalues": _of_spectrum(
        "how many eigenvalues of K are negative", lambda spectrum: int(spectrum.negative)
    ),
    "least_eigenvalue": _of_spectrum("the smallest eigenvalue of K", _least_eigenvalue),
    "rank": _of_spectrum("the rank of K", lambda spectrum: int(spectrum.rank)),
    "your_margin": _of_line("the drawn line's margin", lambda score: score.margin),
    "your_errors": _of_line("the drawn line's errors", lambda score: score.errors),
}
