"""Write out the first steps of SMO from α = 0, in exact fractions."""

import math

from svmstudio.base import InputError
from svmstudio.svm.exact.notation import bracketed, exact, indexed, sum_of, vector
from svmstudio.svm.exact.page import Equations, Grid, Heading, Page, Paragraph, Words
from svmstudio.svm.exact.problem import ExactProblem, digits_of, zeros
from svmstudio.svm.exact.solution_page import alphas, gram_page, problem_page
from svmstudio.svm.exact.solving import ExactStep, movable, smo_step

_MAX_STEPS, _MAX_DIGITS = 6, 6


def steps_page(problem: ExactProblem) -> Page:
    page = [*problem_page(problem), *gram_page(problem), *_method(problem)]
    alpha = zeros(len(problem))
    for number in range(1, _MAX_STEPS + 1):
        if (step := smo_step(problem, alpha)) is None or max(map(digits_of, alpha)) > _MAX_DIGITS:
            break
        page.append(Heading(f"Step {number}"))
        try:
            page += _step(problem, step)
        except InputError:
            return [*page, Paragraph("The dual now rises without end, so there is no solution.")]
        alpha = step.after
    if smo_step(problem, alpha) is None:
        return [*page, Paragraph("No step can raise the dual any further, so this is the optimum.")]
    return [*page, Paragraph("This is not yet the optimum. SMO goes on in the same way.")]


def _method(problem: ExactProblem) -> Page:
    text = (
        "SMO starts from $α = 0$. A point's residual $eᵢ = yᵢ − ΣαⱼyⱼKᵢⱼ$ says how far its score "
        "falls short of its label. "
    )
    if problem.has_equality:
        text += (
            "Each step raises $αy$ by $t$ at the point with the largest residual, among those "
            "where it may rise without $α$ leaving its bounds. It lowers $αy$ by $t$ at the "
            "partner that promises the largest gain, so that $Σαy$ stays 0."
        )
    else:
        text += "Each step changes the one multiplier that promises the largest gain."
    return [Heading("The method"), Paragraph(text)]


def _step(problem: ExactProblem, step: ExactStep) -> Page:
    names, residuals = alphas(problem), problem.y * problem.slopes(step.before)
    rising, falling = movable(problem, step.before)
    rows = [[Words("point"), "α", "e", Words("may rise"), Words("may fall")]]
    for k, row in enumerate(problem.rows):
        room = [Words("yes" if k in allowed else "no") for allowed in (rising, falling)]
        rows.append([str(row + 1), exact(step.before[k]), exact(residuals[k]), *room])
    chosen = " and ".join(str(problem.rows[k] + 1) for k in step.pair)
    changes = [
        f"{names[k]} = {sum_of([(step.before[k], ''), (step.direction[k], 't')])} = "
        f"{exact(step.after[k])}"
        for k in step.pair
    ]
    length, was_clipped = step.length, step.length * step.curvature < step.slope
    peak = f"peaks at $t = g/h = {exact(step.slope / step.curvature)}$" if step.curvature else ""
    text = f"The dual gains $gt − ½ht²$, which {peak or 'has no peak'}."
    if was_clipped:
        text += f" But a multiplier reaches its bound at $t = {exact(length)}$, so it stops there."
    elif step.room != math.inf:
        text += " That keeps the multipliers within their bounds."
    choice = f"Choose {'points' if len(step.pair) > 1 else 'point'} {chosen}."
    results = [f"α = {vector(step.after)}", f"D = {exact(problem.dual(step.after))}"]
    return [
        Grid(rows),
        Paragraph(f"{choice} The slope $g$ and the curvature $h$ of the dual are"),
        Equations(_slope_and_curvature(problem, step)),
        Paragraph(text),
        Equations(changes + results),
    ]


def _slope_and_curvature(problem: ExactProblem, step: ExactStep) -> list[str]:
    def entry(first: int, second: int) -> str:
        return f"K({indexed('x', problem.rows[first])}, {indexed('x', problem.rows[second])})"

    i, j, gram = step.pair[0], step.pair[-1], problem.gram
    e_i, e_j = (indexed("e", problem.rows[k]) for k in (i, j))
    if i == j:
        return [f"g = |{e_i}| = {exact(step.slope)}", f"h = {exact(step.curvature)}"]
    numbers = f"{exact(gram[i, i])} + {exact(gram[j, j])} − 2·{bracketed(gram[i, j])}"
    return [
        f"g = {e_i} − {e_j} = {exact(step.slope)}",
        f"h = {entry(i, i)} + {entry(j, j)} − 2{entry(i, j)} = {numbers} = {exact(step.curvature)}",
    ]
