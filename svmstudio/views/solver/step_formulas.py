"""Write out the update of one SMO step, with that step's own numbers."""

import math

from svmstudio.base import number
from svmstudio.scene.engine.frame import Frame
from svmstudio.scene.solved.steps import Slice, StepDetail
from svmstudio.svm.machines.options import Task

_DUAL = (
    r"A push is a multiplier $\alpha$, its limit is $C$, and the balance is "
    r"$\sum_i \alpha_i y_i = 0$. Each step raises the dual, $$D = \sum_i \alpha_i - \frac{1}{2} "
    r"\sum_{i,j} \alpha_i \alpha_j y_i y_j K_{ij}.$$"
)
_ANY_DUAL = r"A push is a multiplier $\alpha$. Each step raises a score $D$, which is the dual."
_KKT = "The solver stops when no pair breaks the KKT conditions by more than the tolerance."


def step_formulas(frame: Frame | None) -> str:
    if frame is None:
        return ""
    options, step = frame.scene.options, frame.step
    is_textbook = options.model == "svc" and options.offset == "free"
    paragraphs = []
    if (
        step
        and step.slice
        and frame.scene.task == Task.CLASSIFY
        and is_textbook
        and len(step.rows) == 2
    ):
        paragraphs = _textbook_update(frame, step, step.slice)
    elif step and step.slice:
        paragraphs = _update_along_a_line(step, step.slice)
    if step:
        change = "falls" if frame.given and step.gain < 0 else "rises"
        paragraphs.append(f"The dual {change} by ${_tex(abs(step.gain))}$.")
    return "\n\n".join([*paragraphs, _DUAL if is_textbook else _ANY_DUAL, _KKT])


def _tex(value: float) -> str:
    mantissa, _, exponent = number(value, 4).replace("−", "-").replace(",", "").partition("e")
    mantissa = mantissa.replace("∞", r"\infty").replace("-", "{-}")
    return rf"{mantissa} \cdot 10^{{{exponent}}}" if exponent else mantissa


def _bracketed(value: float) -> str:
    return f"({_tex(value)})" if value < 0 else _tex(value)


def _textbook_update(frame: Frame, step: StepDetail, dual_slice: Slice) -> list[str]:
    """Return Platt's update, which moves the second multiplier and lets the first follow."""
    i, j = (f"{{{row + 1}}}" for row in step.rows.tolist())
    problem, (old_i, old_j) = step.start.problem, step.before.tolist()
    y_i, y_j = problem.target[step.places].tolist()
    error_i, error_j = (step.start.values - problem.target)[step.places].tolist()
    points = problem.points[step.places]
    gram = frame.scene.options.kernel.matrix(points, points)
    eta = float(dual_slice.curvature.trace() - 2 * y_i * y_j * dual_slice.curvature[0, 1])
    limit_i, limit_j = dual_slice.limits.tolist()
    low, high = max(0.0, old_j - old_i), min(limit_j, limit_i + old_j - old_i)
    if y_i == y_j:
        low, high = max(0.0, old_i + old_j - limit_i), min(limit_j, old_i + old_j)
    best = (
        old_j + y_j * (error_i - error_j) / eta if eta > 0 else math.inf * y_j * (error_i - error_j)
    )
    new_j = min(max(best, low), high)
    new_i = old_i + y_i * y_j * (old_j - new_j)
    sign, other_sign = "+" if y_j > 0 else "-", "+" if y_i == y_j else "-"
    paragraphs = [
        rf"The pushes are the multipliers $\alpha_{i} = {_tex(old_i)}$ and $\alpha_{j} = "
        rf"{_tex(old_j)}$. The errors $E = f(x) - y$ are $E_{i} = {_tex(error_i)}$ and $E_{j} = "
        rf"{_tex(error_j)}$.",
        rf"The curvature is $$\eta = K_{{ii}} + K_{{jj}} - 2K_{{ij}}$$ $$= {_tex(gram[0, 0])} + "
        rf"{_bracketed(gram[1, 1])} - 2 \cdot {_bracketed(gram[0, 1])} = {_tex(eta)}.$$",
        rf"The best value is $$\alpha_{j} + y_{j} \frac{{E_{i} - E_{j}}}{{\eta}}$$ $$= "
        rf"{_tex(old_j)} "
        rf"{sign} \frac{{{_tex(error_i - error_j)}}}{{{_tex(eta)}}} = {_tex(best)}.$$"
        if eta > 0
        else "The curvature is not positive, so the step runs to a limit.",
        rf"The limits allow from $L = {_tex(low)}$ to $H = {_tex(high)}$, so $\alpha_{j}$ becomes "
        rf"${_tex(new_j)}$. To keep the balance, $\alpha_{i}$ becomes $${_tex(old_i)} {other_sign} "
        rf"({_tex(old_j)} - {_bracketed(new_j)}) = "
        rf"{_tex(new_i if abs(new_i) > 1e-12 * old_i else 0)}.$$",
    ]
    if frame.given:
        paragraphs.append(
            "The right update is the same, whichever of the two points comes first. "
            rf"Your step gave $\alpha_{j} = {_tex(step.after[1])}$ and $\alpha_{i} = "
            rf"{_tex(step.after[0])}$."
        )
    return paragraphs


def _update_along_a_line(step: StepDetail, dual_slice: Slice) -> list[str]:
    direction = dual_slice.direction
    slope = float(dual_slice.slope @ direction)
    curvature = float(direction @ dual_slice.curvature @ direction)
    best = "It has no top, so the step runs to a limit."
    if math.isfinite(dual_slice.reach):
        best = (
            r"Its top lies at a distance of $$\frac{\text{slope}}{\text{curvature}} = "
            rf"\frac{{{_tex(slope)}}}{{{_tex(curvature)}}} = {_tex(dual_slice.reach)}.$$"
        )
        best += " A limit cuts the step short." if step.clipped else ""
    moves = [
        rf"$$\alpha_{{{row + 1}}}{'^*' if is_starred else ''}: {_tex(before)} \to {_tex(after)}$$"
        for row, is_starred, before, after in zip(
            step.rows.tolist(), step.starred, step.before, step.after, strict=False
        )
    ]
    return [f"Along this step's line, the dual is a parabola. {best}", " ".join(moves)]
