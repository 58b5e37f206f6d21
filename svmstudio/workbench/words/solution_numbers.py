"""Write out w, b and Σα with all the digits that an assignment could ask for."""

from svmstudio.scene.document.scene import Scene
from svmstudio.scene.solved.metrics import margin_width
from svmstudio.svm.kernels import Linear
from svmstudio.svm.machines.data import NO_PAIR
from svmstudio.svm.machines.fitted import Fitted
from svmstudio.svm.machines.options import Task
from svmstudio.svm.machines.solution import Solution
from svmstudio.svm.machines.training import name_of

POSITIVE_CLASS = "Positive class"
_DIGITS = 10

Line = tuple[str, str]


def solution_lines(scene: Scene, fitted: Fitted) -> list[Line]:
    """Return names and values, in plain characters that a program or a spreadsheet can read."""
    lines = []
    if isinstance(fitted.options.kernel, Linear) and scene.axes:
        lines.append(("Order of w", ", ".join(scene.axes[: scene.n_real_features])))
    for solution in fitted.solutions:
        if solution.problem.class_pair != NO_PAIR:
            lines.append((POSITIVE_CLASS, name_of(solution.problem.class_pair, scene.classes)))
        lines += _function_lines(scene, solution)
    return lines


def _function_lines(scene: Scene, solution: Solution) -> list[Line]:
    expansion, lines = solution.expansion, list[Line]()
    is_linear, size = isinstance(expansion.kernel, Linear), scene.n_real_features
    if is_linear:
        lines.append(("w", _text(*expansion.w[:size].tolist())))
    lines += [("b", _text(expansion.b)), ("Σα", _text(float(solution.alpha.sum())))]
    if (margin := margin_width(solution)) is not None:
        lines += [("‖w‖", _text(2 / margin)), ("1/‖w‖", _text(margin / 2))]
        lines += [("margin width, 2/‖w‖", _text(margin))] if scene.task == Task.CLASSIFY else []
    lines.append(("dual objective", _text(solution.objective)))
    if is_linear and scene.rescaled:
        scaling = scene.to_kernel.first(size)
        w = expansion.w[:size] / scaling.deviations
        lines.append(("w, in the data's own units", _text(*w.tolist())))
        lines.append(("b, in the data's own units", _text(expansion.b - float(w @ scaling.means))))
    return lines


def _text(*values: float) -> str:
    return ", ".join(f"{value + 0.0:.{_DIGITS}g}" for value in values)
