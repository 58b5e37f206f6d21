"""Say in a few sentences what the picture of a solution shows."""

import numpy as np

from svmstudio.base import count, number, percent
from svmstudio.data.columns.case_fields import case_fields
from svmstudio.scene.document.scene import Scene
from svmstudio.scene.engine.frame import Frame
from svmstudio.scene.solved.metrics import Metrics
from svmstudio.scene.solved.report import Report, idle_points_are_irrelevant
from svmstudio.scene.solved.uniqueness import has_other_multipliers, touching
from svmstudio.svm.kernels import Linear
from svmstudio.svm.machines.options import Task
from svmstudio.svm.machines.training import name_of
from svmstudio.workbench.drawing.pushes import are_arrows
from svmstudio.workbench.words.narration import narrate
from svmstudio.workbench.words.phrases import NOUNS, joined

# With a larger KKT violation, a point's multiplier no longer says where the point lies.
_MAX_VIOLATION = 2e-3
_HOW_TO_GO_ON = "Press → for the next step, or End to finish. The Solver tab says more."


def describe_picture(frame: Frame) -> list[str]:
    scene, report, metrics = frame.scene, frame.report, frame.metrics
    if report is None or metrics is None:
        return [_why_no_solution(frame)]
    if not frame.timeline.finished:
        return _unfinished(frame)
    if not report.fitted.converged:
        return [frame.why_unconverged()]
    return [*_wide_view(scene), *_solution(frame, report, metrics), *_test_errors(metrics)]


def training_point(scene: Scene) -> str:
    """Return the name for a training point. Plain "point" will do if the plot has no others."""
    return "training point" if scene.tests and scene.tunable else "point"


def _wide_view(scene: Scene) -> list[str]:
    """Say how a model of many features can be shown on a flat plot."""
    if not scene.wide:
        return []
    model = (
        f"The model uses {count(len(case_fields(scene)), 'feature')}, which no flat plot can hold."
    )
    if not scene.along_f:
        return [
            model,
            "This slice varies what is on the axes, and holds the other features still.",
            "The shading may not apply to a point off the slice. A fainter point is further off.",
        ]
    if scene.task == Task.REGRESS:
        return [model, "So the true values are plotted against the predicted ones."]
    if not scene.one_function:
        return [model, "So each point is placed in the row of the class that it is given."]
    return [model, "So each point is placed from left to right by its score."]


def _solution(frame: Frame, report: Report, metrics: Metrics) -> list[str]:
    scene = frame.scene
    if scene.task == Task.FEATURES:
        return _component(scene, metrics)
    if report.solution is None:
        return [*_many_classes(scene, metrics), *_other_multipliers(report), _errors(metrics)]
    sentences = []
    if scene.active_pair:
        sentences.append(f"This is the machine for {name_of(scene.active_pair, scene.classes)}.")
        if scene.active_pair[0] is not None:
            sentences.append("Only the points of these two classes are counted here.")
    if report.threshold:
        sentences += [
            f"The threshold moves the boundary to f = {number(report.threshold)}.",
            "The machine was trained for f = 0, so its margin has not moved.",
        ]
    if scene.task != Task.REGRESS and report.solution.constant:
        errors = [_errors(metrics)] if scene.task == Task.CLASSIFY else []
        same = f"The machine gives all the {training_point(scene)}s the same score."
        edge = "So each lies on the very edge of the normal region, which may be tiny."
        return [*sentences, same, *errors, *[edge] * (scene.task == Task.NOVELTY)]
    if not report.sparse:
        return [*sentences, *_without_support_vectors(scene, metrics)]
    if report.solution.violation > _MAX_VIOLATION:
        return [
            *sentences,
            "The picture is approximate, because the tolerance let the solver stop early.",
            f"There {'is' if metrics.n_support == 1 else 'are'} "
            f"{count(metrics.n_support, 'support vector')}.",
        ]
    sentences += [*_support_vectors(scene, report), *_other_points(scene, report)]
    sentences += [*_touching(scene, report), *_other_multipliers(report), *_margin_notes(frame)]
    # With a threshold, an error need not be a support vector, so the counts above may miss it.
    if report.threshold or metrics.n_tests:
        sentences.append(_errors(metrics))
    return sentences


def _unfinished(frame: Frame) -> list[str]:
    mark = "An arrow's length" if are_arrows(frame.scene) else "A disc's area"
    marks, line = f"{mark} shows how hard its point pushes.", NOUNS[frame.scene.task].line
    if frame.timeline.is_settling:
        gradual = "Settle makes the change gradually, and solves again for each picture."
        return [marks, f"{gradual} This {line} is not the final one yet."]
    sentences = [f"The solver has not finished, so the {line} may still look wrong.", marks]
    if frame.timeline.playing:
        return sentences
    narration = narrate(frame)
    return [*sentences, narration.heading, narration.plain, _HOW_TO_GO_ON]


def _margin_notes(frame: Frame) -> list[str]:
    scene, field, notes = frame.scene, frame.field, []
    if scene.task != Task.CLASSIFY:
        return []
    if field is not None and not (field.below or field.above or field.caveat):
        notes.append("Neither edge of the margin is in view.")
    kernel = scene.options.kernel
    if kernel.is_psd and (scene.wide or not isinstance(kernel, Linear)):
        notes.append("The margin width is measured in feature space, not on this plot.")
    return notes


def _why_no_solution(frame: Frame) -> str:
    if not len(frame.scene.points):
        return "There are no points yet. Click on the plot to add some."
    return str(frame.error or "The solver is about to begin.")


def _support_vectors(scene: Scene, report: Report) -> list[str]:
    size, nouns = int(report.support.sum()), NOUNS[scene.task]
    point = training_point(scene)
    if not size:
        return [f"Every {point} lies within the {nouns.band}, so there are no support vectors."]
    ringed = scene.show.support
    if size == report.used.sum() > 1:
        role = f"All {size:,} {point}s are support vectors, which hold the {nouns.line} in place."
    elif size == 1:
        subject = "The ringed point is" if ringed else "One point is"
        role = f"{subject} the only support vector, and it holds the {nouns.line} in place."
    else:
        marked = "grey or ringed" if report.bounded.any() else "ringed"
        subject = f"The {size:,} {marked} points" if ringed else f"{size:,} of the points"
        role = f"{subject} are the support vectors, which hold the {nouns.line} in place."
    places = {place: amount for place, amount in _places(scene, report).items() if amount}
    if len(places) == 1:
        return [role, f"{'It lies' if size == 1 else 'They all lie'} {next(iter(places))}."]
    parts = [f"{count(amount, 'lies', 'lie')} {place}" for place, amount in places.items()]
    return [role, f"Of these, {joined(parts)}."]


def _places(scene: Scene, report: Report) -> dict[str, int]:
    """Count the support vectors in each kind of place."""
    assert report.solution is not None
    wrong = report.support & report.wrong
    if report.machine.boxed:
        slack_error = max(report.noise, report.solution.violation)
        past_edge = report.bounded & (report.signed_slack > slack_error) & ~wrong
    else:
        past_edge = report.support & ~wrong
    on_edge = report.support & ~past_edge & ~wrong
    if scene.task == Task.NOVELTY:
        masks = {"on that edge": on_edge | past_edge, "outside the region": wrong}
    elif scene.task == Task.REGRESS:
        masks = {"on the edges of the tube": on_edge, "outside the tube": past_edge}
    else:
        masks = {
            "on the edges of the margin": on_edge,
            "inside the margin": past_edge,
            "on the wrong side": wrong,
        }
    return {place: int(np.count_nonzero(mask)) for place, mask in masks.items()}


def _other_points(scene: Scene, report: Report) -> list[str]:
    size = int(np.count_nonzero(report.used & ~report.support))
    if not size or not report.support.any():
        return []
    point = training_point(scene)
    subject = f"The one other {point}" if size == 1 else f"The other {size:,} {point}s"
    if idle_points_are_irrelevant(report.fitted):
        return [f"{subject} could be deleted without moving the {NOUNS[scene.task].line}."]
    return [f"{subject} {'does' if size == 1 else 'do'} not push on the {NOUNS[scene.task].line}."]


def _touching(scene: Scene, report: Report) -> list[str]:
    size, nouns = int(touching(report).sum()), NOUNS[scene.task]
    if not size or not report.support.any():
        return []
    point, is_one = training_point(scene), size == 1
    subject = f"One {point} touches" if is_one else f"{size:,} {point}s touch"
    if scene.show.support:
        lack = "has no ring" if is_one else "have no rings"
    else:
        lack = "is not a support vector" if is_one else "are not support vectors"
    return [
        f"{subject} the edge of the {nouns.band} but {lack}, because the other points do all "
        "the pushing."
    ]


def _other_multipliers(report: Report) -> list[str]:
    if not has_other_multipliers(report.fitted):
        return []
    line = NOUNS[report.fitted.options.task].line
    return [
        f"The points could share the pushing in other ways and give the same {line}, so their "
        "multipliers α are not unique.",
        "Another solver may therefore find a different number of support vectors.",
    ]


def _without_support_vectors(scene: Scene, metrics: Metrics) -> list[str]:
    point = training_point(scene)
    used = (
        f"every {point}"
        if metrics.n_support == metrics.n_points
        else f"{metrics.n_support:,} of the {count(metrics.n_points, point)}"
    )
    role = (
        f"This machine does not pick out support vectors: it builds the "
        f"{NOUNS[scene.task].line} from {used}."
    )
    if scene.task == Task.REGRESS:
        error = number(metrics.training_error)
        return [role, f"The typical error of the curve on the training points is {error}."]
    return [role, _errors(metrics)]


def _many_classes(scene: Scene, metrics: Metrics) -> list[str]:
    if scene.options.multiclass == "ovo":
        division, rule = "each pair of classes", "that wins the most of these contests"
    else:
        division, rule = "each class against the rest", "whose machine gives the highest score"
    return [
        f"There are {len(scene.present)} classes, so {metrics.n_functions} two-class machines "
        f"share the work, with one for {division}.",
        f"Each position gets the class {rule}.",
    ]


def _errors(metrics: Metrics) -> str:
    return _verdict(metrics.n_errors, metrics.n_points, "training point")


def _test_errors(metrics: Metrics) -> list[str]:
    if not metrics.n_tests:
        return []
    return [_verdict(metrics.n_test_errors, metrics.n_tests, "test point")]


def _verdict(n_wrong: int, n_points: int, noun: str) -> str:
    if not n_wrong:
        return f"Every {noun} is given the right class."
    if n_points == 1:
        return f"The only {noun} is given the wrong class."
    verb = "is" if n_wrong == 1 else "are"
    return f"{n_wrong:,} of the {n_points:,} {noun}s {verb} given the wrong class."


def _component(scene: Scene, metrics: Metrics) -> list[str]:
    index = metrics.component or 0
    sentences = [
        f"The plot shows the score of each position on component {index + 1}.",
        "Solid contours mark positive scores, and dashed ones negative scores.",
    ]
    if scene.options.kernel.is_psd:
        share = percent(metrics.variance_shares[index])
        sentences.append(f"This component captures {share} of the variance in feature space.")
    return sentences
