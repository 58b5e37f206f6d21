"""Write out a problem and its exact solution, one part after another."""

import math
from collections import Counter
from fractions import Fraction
from itertools import combinations, combinations_with_replacement

import numpy as np

from svmstudio.base import shortened
from svmstudio.base.wording import superscript
from svmstudio.svm.exact.notation import exact, indexed, square_root, sum_of, vector
from svmstudio.svm.exact.page import Equations, Grid, Heading, Page, Paragraph, Words
from svmstudio.svm.exact.problem import ExactProblem
from svmstudio.svm.exact.solving import ExactSolution

_MAX_MONOMIALS = 30
_OFFSETS = {
    "free": "",
    "absorbed": " The offset is absorbed, so 1 is added to every kernel value.",
    "none": " There is no offset, so $b = 0$.",
}


def alphas(problem: ExactProblem) -> list[str]:
    return [indexed("α", row) for row in problem.rows]


def problem_page(problem: ExactProblem) -> Page:
    penalty = "a hard margin" if math.inf == problem.C else f"$C = {exact(problem.C)}$"
    rows = [[Words("point"), Words("class"), "x", "y"]]
    for row, point, y in zip(problem.rows, problem.points, problem.y, strict=True):
        name = Words(shortened(problem.class_names[y > 0], 24))
        rows.append([str(row + 1), name, vector(point), "+1" if y > 0 else "−1"])
    return [
        Heading("The problem"),
        Paragraph(
            f"Train a support vector machine on these points, with {penalty} and the kernel "
            f"$K(x, x′) = {_kernel(problem, 'x·x′')}$.{_OFFSETS[problem.offset]}"
        ),
        Grid(rows),
    ]


def solution_page(solution: ExactSolution) -> Page:
    problem = solution.problem
    return [
        *problem_page(problem),
        *gram_page(problem),
        *_dual(problem),
        *_multipliers(solution),
        *_function(solution),
        *_margin(solution),
        *_check(solution),
    ]


def _kernel(problem: ExactProblem, dot: str) -> str:
    if problem.degree is None:
        return dot
    base = sum_of([(problem.gamma, dot), (problem.coef0, "")])
    return f"({base}){superscript(problem.degree)}"


def gram_page(problem: ExactProblem) -> Page:
    names = [str(row + 1) for row in problem.rows]
    rows = [[name, *map(exact, values)] for name, values in zip(names, problem.gram, strict=True)]
    entry = "K(xᵢ, xⱼ) + 1" if problem.offset == "absorbed" else "K(xᵢ, xⱼ)"
    return [
        Heading("The Gram matrix"),
        Paragraph(f"Each entry is $Kᵢⱼ = {entry}$."),
        Grid([["K", *names], *rows]),
    ]


def _dual(problem: ExactProblem) -> Page:
    names, Q = alphas(problem), problem.Q
    squares = [(Q[i, i], f"{name}²") for i, name in enumerate(names)]
    products = [(2 * Q[i, j], names[i] + names[j]) for i, j in combinations(range(len(names)), 2)]
    balance = f"{sum_of(zip(problem.y, names, strict=True))} = 0"
    constraints = [balance] if problem.has_equality else []
    for limit in dict.fromkeys(problem.limits):
        bounded = ", ".join(n for n, own in zip(names, problem.limits, strict=True) if own == limit)
        constraints.append(
            f"{bounded} ≥ 0" if limit == math.inf else f"0 ≤ {bounded} ≤ {exact(limit)}"
        )
    return [
        Heading("The dual"),
        Paragraph("Maximise $D = Σαᵢ − ½ΣΣαᵢαⱼyᵢyⱼKᵢⱼ$. With these numbers, that is"),
        Equations([f"D = {' + '.join(names)} − ½({sum_of(squares + products)})"]),
        Paragraph("subject to"),
        Equations(constraints),
    ]


def _points_text(problem: ExactProblem, indices: list[int]) -> str:
    *others, last = (str(problem.rows[k] + 1) for k in indices)
    return f"points {', '.join(others)} and {last}" if others else f"point {last}"


def _multipliers(solution: ExactSolution) -> Page:
    problem, names, free = solution.problem, alphas(solution.problem), solution.free
    support = [k for k, value in enumerate(solution.alpha) if value]
    bounded = [k for k in support if k not in free]
    text = f"Take {_points_text(problem, support)} as the support vectors."
    if len(support) < len(problem):
        text += " Every other multiplier is 0."
    page: Page = [Heading("The multipliers"), Paragraph(f"{text} The last part checks this.")]
    if idle := [k for k in np.flatnonzero(solution.margins == 1).tolist() if k not in free]:
        page.append(
            Paragraph(
                f"The edge of the margin also passes through {_points_text(problem, idle)}, so "
                "other multipliers may give the same $f$."
            )
        )
    if bounded:
        page.append(Paragraph("These multipliers are at their limit:"))
        page.append(Equations([f"{names[k]} = {exact(solution.alpha[k])}" for k in bounded]))
    if free:
        return page + _equations(solution, support)
    if problem.has_equality:
        low, high = solution.offset_range
        page.append(
            Paragraph(
                "No support vector is free, so no equation fixes the offset. The KKT conditions "
                f"allow ${exact(low)} ≤ b ≤ {exact(high)}$, and the middle of that range is "
                f"$b = {exact(solution.b)}$."
            )
        )
    return page


def _equations(solution: ExactSolution, support: list[int]) -> Page:
    problem, names, free = solution.problem, alphas(solution.problem), solution.free
    offset = [(Fraction(problem.has_equality), "b")]
    equations = [
        f"{sum_of([(problem.y[k] * problem.gram[i, k], names[k]) for k in support] + offset)} = "
        f"{exact(problem.y[i])}"
        for i in free
    ]
    answers = [f"{names[k]} = {exact(solution.alpha[k])}" for k in free]
    text = (
        "A free support vector lies on the edge of the margin, where $f(xᵢ) = yᵢ$. That gives "
        f"{'an equation for each of' if len(free) > 1 else 'an equation for'} "
        f"{_points_text(problem, free)}."
    )
    if problem.has_equality:
        text += " The last equation is the dual's constraint."
        equations.append(f"{sum_of((problem.y[k], names[k]) for k in support)} = 0")
        answers.append(f"b = {exact(solution.b)}")
    return [Paragraph(text), Equations(equations), Paragraph("The solution is"), Equations(answers)]


def _function(solution: ExactSolution) -> Page:
    problem, b = solution.problem, (solution.b, "")
    support = [(c, x) for c, x in zip(solution.coefficients, problem.points, strict=True) if c]
    variables = [indexed("x", k) for k in range(problem.points.shape[1])]
    lines = [f"b = Σαᵢyᵢ = {exact(solution.b)}"] if problem.offset == "absorbed" else []
    if problem.degree is None:
        lines.append(
            f"w = Σαᵢyᵢxᵢ = {sum_of((c, vector(x)) for c, x in support)} = {vector(solution.w)}"
        )
        lines.append(f"f(x) = w·x + b = {sum_of([*zip(solution.w, variables, strict=True), b])}")
    else:
        powers = []
        for coefficient, point in support:
            base = sum_of(
                [*zip(problem.gamma * point, variables, strict=True), (problem.coef0, "")]
            )
            powers.append((coefficient, f"({base}){superscript(problem.degree)}"))
        lines.append(f"f(x) = {sum_of([*powers, b])}")
        if math.comb(len(variables) + problem.degree, problem.degree) <= _MAX_MONOMIALS:
            lines.append(f"f(x) = {sum_of(_monomials(solution, problem.degree, variables))}")
    note = f"Here ${variables[0]}$ is the first coordinate of a new point $x$, and so on."
    return [Heading("The decision function"), Equations(lines), Paragraph(note)]


def _monomials(
    solution: ExactSolution, degree: int, variables: list[str]
) -> list[tuple[Fraction, str]]:
    """Multiply out a polynomial kernel's f, by the multinomial theorem."""
    problem, terms = solution.problem, []
    factors = [*(problem.gamma * problem.points).T, problem.coef0]
    for choice in combinations_with_replacement(range(len(factors)), degree):
        powers = Counter(choice)
        n_orders = math.factorial(degree) // math.prod(map(math.factorial, powers.values()))
        products = math.prod((factors[k] for k in choice), start=problem.y)
        coefficient = n_orders * (solution.alpha @ products)
        symbol = "".join(
            variables[k] + (superscript(power) if power > 1 else "")
            for k, power in powers.items()
            if k < len(variables)
        )
        terms.append((coefficient + (0 if symbol else solution.b), symbol))
    return terms


def _margin(solution: ExactSolution) -> Page:
    squared, page = solution.norm_squared, Page([Heading("The margin")])
    if not squared:
        return [*page, Paragraph("Here $w = 0$, so $f$ is constant and there is no boundary.")]
    if solution.problem.offset == "absorbed":
        page.append(Paragraph("The absorbed offset counts as one more entry of $w$."))
    if solution.problem.degree is not None:
        page.append(
            Paragraph("These distances are in the kernel's feature space, not on the plot.")
        )
    width = square_root(4 / squared)
    if "√" in width and 1e-6 < squared < 1e6:
        width += f" ≈ {2 / math.sqrt(squared):.4g}"
    return [
        *page,
        Equations([f"‖w‖² = ΣΣαᵢαⱼyᵢyⱼKᵢⱼ = {exact(squared)}"]),
        Paragraph(
            f"Each edge lies $1/‖w‖ = {square_root(1 / squared)}$ from the boundary, so the margin "
            "width is"
        ),
        Equations([f"2/‖w‖ = {width}"]),
    ]


def _check(solution: ExactSolution) -> Page:
    problem = solution.problem
    rows = [[Words("point"), "α", Words("requires"), "y·f(x)", "ξ", ""]]
    for row, alpha, limit, margin in zip(
        problem.rows, solution.alpha, problem.limits, solution.margins, strict=True
    ):
        relation = "≥" if not alpha else "≤" if alpha == limit else "="
        rule = f"y·f {relation} 1" if limit else Words("nothing")
        rows.append(
            [str(row + 1), exact(alpha), rule, exact(margin), exact(max(0, 1 - margin)), "✓"]
        )
    half_norm, total = solution.norm_squared / 2, Fraction(solution.alpha.sum())
    lines = [f"D = Σαᵢ − ½‖w‖² = {exact(total)} − {exact(half_norm)} = {exact(solution.dual)}"]
    if solution.slack_cost:
        primal = exact(half_norm + solution.slack_cost)
        lines.append(
            f"½‖w‖² + ΣCᵢξᵢ = {exact(half_norm)} + {exact(solution.slack_cost)} = {primal}"
        )
    else:
        lines.append(f"½‖w‖² = {exact(half_norm)}")
    if problem.has_equality:
        balance = sum_of((coefficient, "") for coefficient in solution.coefficients)
        lines.insert(0, f"Σαᵢyᵢ = {balance} = 0")
    return [
        Heading("Checking the KKT conditions"),
        Grid(rows),
        Paragraph("Every condition holds, and the dual equals the primal, so this is the optimum."),
        Equations(lines),
    ]
