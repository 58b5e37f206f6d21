"""Writes φ, w and the polynomial f as rich text."""

import math
from collections.abc import Iterable

import numpy as np

from svmstudio.base import Floats, Ints, count, number
from svmstudio.base.html_tables import html_table
from svmstudio.base.wording import subscript, superscript
from svmstudio.scene.solved.feature_map import FeatureMap, feature_count, feature_map
from svmstudio.svm.kernels import Kernel, Polynomial
from svmstudio.svm.machines.solution import Solution

_MAX_TERMS = 28
_MANY_INPUTS = 100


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


def _without_noise(term: float, solution: Solution) -> float:
    """Return a term of f, or 0 if it is only the solver's error."""
    return term if abs(term) > 1e-9 * np.abs(solution.values).max() else 0.0


def polynomial_terms(phi: FeatureMap, solution: Solution) -> tuple[Ints, Floats]:
    """Return the powers and coefficients of the monomials of f, with the constant last."""
    coefficients, varying = phi.weights(solution) * phi.scales, phi.powers.any(axis=1)
    constant = _without_noise(solution.expansion.b + coefficients[~varying].sum(), solution)
    return np.vstack([phi.powers[varying], 0 * phi.powers[:1]]), np.append(
        coefficients[varying], constant
    )


def polynomial(phi: FeatureMap, solution: Solution) -> str:
    terms = [
        f"{'−' if value < 0 else '+'}\u00a0{_format_term(number(abs(value)), powers)}"
        for powers, value in zip(*polynomial_terms(phi, solution), strict=True)
        if value
    ]
    more = f" … and {len(terms) - _MAX_TERMS} more" if len(terms) > _MAX_TERMS else ""
    return (" ".join(terms[:_MAX_TERMS]).removeprefix("+\u00a0") or "0") + more


def _keep_terms_together(terms: str) -> str:
    """Mark each term as unbreakable, because Qt would break a line at its narrow space."""
    return " ".join(f"<nobr>{term}</nobr>" for term in terms.split(" "))


def features_page(solution: Solution, pair: Floats, names: list[int], muted: str) -> str:
    """Return the rich text that explains the kernel's features, w and f.

    `pair` holds two points in the kernel's coordinates, and `names` holds their numbers.
    """
    kernel = solution.expansion.kernel
    phi = feature_map(kernel, pair.shape[1])
    first, second = phi(pair)
    b = _without_noise(solution.expansion.b, solution)
    w_text = _format_vector(map(_format_with_roots, phi.weights(solution).tolist()))

    def section(heading: str, *formulas: str) -> str:
        lines = "".join(
            f"<div style='font-family:serif; font-size:large; margin-left:12px'>{f}</div>"
            for f in formulas
        )
        return f"<div style='color:{muted}; margin-top:9px'>{heading}</div>{lines}"

    return "".join(
        (
            section(
                f"The kernel is a dot product of {count(len(first), 'feature')}:",
                "φ(x) = "
                + _format_vector(
                    _format_term(_format_with_roots(s), k)
                    for s, k in zip(phi.scales.tolist(), phi.powers, strict=True)
                ),
            ),
            section(
                "The machine is a plane there, with w = Σ cᵢ φ(xᵢ), where cᵢ = αᵢyᵢ in an SVM:",
                f"w = {w_text},&nbsp; b&nbsp;=&nbsp;{number(b)}",
            ),
            section(
                "So w·φ(x) + b is a polynomial here:",
                f"<b>f = {_keep_terms_together(polynomial(phi, solution))}</b>",
            ),
            section(
                f"Both ways agree, for points {names[0]} and {names[1]} (select two to "
                "choose them):",
                f"x = {_format_vector(map(number, pair[0]))},&nbsp; "
                f"x′ = {_format_vector(map(number, pair[1]))}",
                f"K(x, x′) = <b>{number(kernel.matrix(pair[:1], pair[1:]).item(), 7)}</b>",
                f"φ(x)·φ(x′) = <b>{number(float(first @ second), 7)}</b>",
            ),
            _cost_table(kernel, pair.shape[1], muted),
        )
    )


def _cost_table(kernel: Kernel, features: int, muted: str) -> str:
    kernel_degree, constant = (
        (kernel.degree, kernel.coef0 != 0) if isinstance(kernel, Polynomial) else (1, False)
    )
    rows = [["degree", "K", "φ·φ", f"K, {_MANY_INPUTS} inputs", f"φ·φ, {_MANY_INPUTS} inputs"]]
    for p in sorted({1, 2, 3, 5, 10, kernel_degree} - {0}):
        costs = [
            cost
            for d in (features, _MANY_INPUTS)
            for cost in (d + p - 1, feature_count(d, p, constant))
        ]
        cells = (number(float(value)) for value in (p, *costs))
        rows.append([f"<b>{cell}</b>" if p == kernel_degree else cell for cell in cells])
    style = f"color:{muted}; margin-top:9px"
    return f"<div style='{style}'>Multiplications that each way needs:</div>" + html_table(rows)
