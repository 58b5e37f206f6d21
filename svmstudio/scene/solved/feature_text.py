"""Write out φ, w and the polynomial f."""

import math
import re
from collections.abc import Iterable

import numpy as np

from svmstudio.base import Floats, Ints, count, number
from svmstudio.base.wording import subscript, superscript
from svmstudio.scene.solved.feature_map import FeatureMap, feature_count, feature_map
from svmstudio.svm.exact.page import Equations, Grid, Heading, Page, Paragraph, Words
from svmstudio.svm.kernels import Kernel, Polynomial
from svmstudio.svm.machines.solution import Solution

_MAX_TERMS = 28
_MANY_INPUTS = 100
_MAX_LISTED_FEATURES = 6


def _format_with_roots(value: float) -> str:
    """Format a number, in a form such as √2 or 1/√2 if it has one."""
    for form, square in (("√{}", value * value), ("1/√{}", 1 / (value * value or math.inf))):
        integer = round(min(square, 1e4))
        if (
            1 < integer < 1000
            and abs(square - integer) < 1e-7
            and math.isqrt(integer) ** 2 != integer
        ):
            sign = "−" if value < 0 else ""
            return sign + form.format(integer)
    return number(value)


def _format_term(factor: str, powers: Ints) -> str:
    names = (
        ["x"] if len(powers) == 1 else [f"x{subscript(axis + 1)}" for axis in range(len(powers))]
    )
    monomial = "".join(
        name + superscript(p) if p > 1 else name
        for name, p in zip(names, powers.tolist(), strict=True)
        if p
    )
    if not monomial:
        return factor
    return monomial if factor == "1" else f"{factor}\u202f{monomial}"


def _format_vector(entries: Iterable[str]) -> str:
    items = list(entries)
    more = [f"… {len(items) - _MAX_TERMS} more"] if len(items) > _MAX_TERMS else []
    return f"({', '.join(items[:_MAX_TERMS] + more)})"


def without_noise(term: float, solution: Solution) -> float:
    """Return a term of f, or 0 if it is only the solver's error."""
    return float(term) if abs(term) > 1e-9 * np.abs(solution.values).max() else 0.0


def polynomial_terms(phi: FeatureMap, solution: Solution) -> tuple[Ints, Floats]:
    """Return the powers and coefficients of the monomials of f, with the constant last."""
    coefficients, varying = phi.weights(solution) * phi.scales, phi.powers.any(axis=1)
    constant = without_noise(solution.expansion.b + coefficients[~varying].sum(), solution)
    powers = np.vstack([phi.powers[varying], 0 * phi.powers[:1]])
    return powers, np.append(coefficients[varying], constant)


def polynomial(phi: FeatureMap, solution: Solution) -> str:
    terms = [
        f"{'−' if value < 0 else '+'}\u00a0{_format_term(number(abs(value)), powers)}"
        for powers, value in zip(*polynomial_terms(phi, solution), strict=True)
        if value
    ]
    more = f" … and {len(terms) - _MAX_TERMS} more" if len(terms) > _MAX_TERMS else ""
    return (" ".join(terms[:_MAX_TERMS]).removeprefix("+\u00a0") or "0") + more


def _in_powers_of_ten(text: str) -> str:
    """Rewrite each number such as 2e−8 for a formula."""
    return re.sub(
        r"(\d)e(−?\d+)",
        lambda match: f"{match[1]}·10{superscript(int(match[2].replace('−', '-')))}",
        text,
    )


def telling_pair(kernel: Kernel, points: Floats) -> Ints:
    """Return two of the first points whose kernel value is far from 0, and so is easy to check."""
    first = points[:20]
    sizes = np.abs(kernel.matrix(first, first)) * ~np.eye(len(first), dtype=bool)
    return np.array(np.unravel_index(int(np.nan_to_num(sizes).argmax()), sizes.shape))


def features_page(solution: Solution, pair: Floats, names: list[int]) -> Page:
    """Return the page that explains the kernel's features, w and f.

    `pair` holds two points in the kernel's coordinates, and `names` holds their numbers.
    """
    kernel = solution.expansion.kernel
    phi = feature_map(kernel, pair.shape[1])
    first, second = phi(pair)
    features = [
        _format_term(_format_with_roots(s), k)
        for s, k in zip(phi.scales.tolist(), phi.powers, strict=True)
    ]
    weights = list(map(_format_with_roots, phi.weights(solution).tolist()))
    rows = [
        [_in_powers_of_ten(cell) for cell in cells] for cells in zip(features, weights, strict=True)
    ]
    header = [Words("feature in φ(x)"), Words("weight in w")]
    table: Page = [Grid([header, *rows[:_MAX_LISTED_FEATURES]])]
    others: Page = []
    if len(rows) > _MAX_LISTED_FEATURES:
        table.append(Paragraph(f"These are the first of {len(rows):,} features."))
        others = [
            Heading("The other features"),
            Grid([header, *rows[_MAX_LISTED_FEATURES:_MAX_TERMS]]),
        ]
    if len(rows) > _MAX_TERMS:
        others.append(Paragraph(f"There are {len(rows) - _MAX_TERMS:,} more."))
    check = [
        f"x = {_format_vector(map(number, pair[0]))}",
        f"x′ = {_format_vector(map(number, pair[1]))}",
        f"K(x, x′) = {number(kernel.matrix(pair[:1], pair[1:]).item(), 5)}",
        f"φ(x)·φ(x′) = {number(float(first @ second), 5)}",
    ]
    f, _, more = polynomial(phi, solution).replace("\u00a0", " ").partition(" … and")
    return [
        *table,
        Heading("Both ways agree"),
        Paragraph(
            f"Here they are for points {names[0]} and {names[1]}. Select two points to try those."
        ),
        Equations(list(map(_in_powers_of_ten, check))),
        Heading("What the kernel saves"),
        *_cost_tables(kernel, pair.shape[1]),
        Heading("The function"),
        Paragraph("Multiplied out, $w·φ(x) + b$ is a polynomial."),
        Equations(
            [
                _in_powers_of_ten(f"b = {number(without_noise(solution.expansion.b, solution))}"),
                _in_powers_of_ten(f"f = {f}{' + …' if more else ''}"),
            ]
        ),
        *others,
    ]


def _cost_tables(kernel: Kernel, n_inputs: int) -> Page:
    own_degree, constant = (
        (kernel.degree, kernel.coef0 != 0) if isinstance(kernel, Polynomial) else (1, False)
    )
    page: Page = []
    for d in dict.fromkeys((_MANY_INPUTS, n_inputs)):
        rows = [[Words("degree"), Words("by K"), Words("by φ")]]
        for p in sorted({1, 2, 3, 5, 10, own_degree} - {0}):
            rows.append(
                [
                    Words(number(float(value)))
                    for value in (p, d + p - 1, feature_count(d, p, constant))
                ]
            )
        page += [
            Paragraph(f"With {count(d, 'input')}, one value takes this many multiplications."),
            Grid(rows),
        ]
    return page
