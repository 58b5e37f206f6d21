"""φ, w and the polynomial f, as rich text."""

import math
from collections.abc import Iterable

import numpy as np

from svmstudio.analysis.feature_map import FeatureMap, feature_count, feature_map
from svmstudio.arrays import Floats, Ints
from svmstudio.kernels import Kernel, Polynomial
from svmstudio.machines.solution import Solution
from svmstudio.wording import count, lowered, number, raised

_MAX_TERMS = 28
_MANY_INPUTS = 100


def _root(value: float) -> str:
    """√2 or 1/√2 where that is what it is."""
    for form, square in (("√{}", value * value), ("1/√{}", 1 / (value * value or math.inf))):
        whole = round(min(square, 1e4))
        if 1 < whole < 1000 and abs(square - whole) < 1e-7 and math.isqrt(whole) ** 2 != whole:
            return "−" * (value < 0) + form.format(whole)
    return number(value)


def _term(factor: str, powers: Ints) -> str:
    names = ["x"] if len(powers) == 1 else [f"x{lowered(axis + 1)}" for axis in range(len(powers))]
    monomial = "".join(
        name + raised(p) * (p > 1) for name, p in zip(names, powers.tolist(), strict=True) if p
    )
    if not monomial:
        return factor
    return monomial if factor == "1" else f"{factor}\u202f{monomial}"


def _vector(entries: Iterable[str]) -> str:
    items = list(entries)
    more = [f"… {len(items) - _MAX_TERMS} more"] if len(items) > _MAX_TERMS else []
    return f"({', '.join(items[:_MAX_TERMS] + more)})"


def polynomial_terms(phi: FeatureMap, solution: Solution) -> tuple[Ints, Floats]:
    """f's monomials and their coefficients, the constant last."""
    coefficients, varying = phi.weights(solution) * phi.scales, phi.powers.any(axis=1)
    constant = solution.expansion.b + coefficients[~varying].sum()
    constant *= abs(constant) > 1e-9 * np.abs(solution.values).max()
    return np.vstack([phi.powers[varying], 0 * phi.powers[:1]]), np.append(
        coefficients[varying], constant
    )


def polynomial(phi: FeatureMap, solution: Solution) -> str:
    terms = [
        f"{'−' if value < 0 else '+'}\u00a0{_term(number(abs(value)), powers)}"
        for powers, value in zip(*polynomial_terms(phi, solution), strict=True)
        if value
    ]
    more = f" … and {len(terms) - _MAX_TERMS} more" if len(terms) > _MAX_TERMS else ""
    return (" ".join(terms[:_MAX_TERMS]).removeprefix("+\u00a0") or "0") + more


def _unbroken(terms: str) -> str:
    """Qt breaks a line at a narrow space, which would part a coefficient from its monomial."""
    return " ".join(f"<nobr>{term}</nobr>" for term in terms.split(" "))


def features_page(solution: Solution, pair: Floats, names: list[int], muted: str) -> str:
    """`pair` is two points as the kernel sees them, and `names` their numbers."""
    kernel = solution.expansion.kernel
    phi = feature_map(kernel, pair.shape[1])
    first, second = phi(pair)
    b = solution.expansion.b * (abs(solution.expansion.b) > 1e-9 * np.abs(solution.values).max())

    def section(words: str, *formulas: str) -> str:
        lines = "".join(
            f"<div style='font-family:serif; font-size:large; margin-left:12px'>{f}</div>"
            for f in formulas
        )
        return f"<div style='color:{muted}; margin-top:9px'>{words}</div>{lines}"

    return "".join(
        (
            section(
                f"The kernel is a dot product of {count(len(first), 'feature')}:",
                "φ(x) = "
                + _vector(
                    _term(_root(s), k) for s, k in zip(phi.scales.tolist(), phi.powers, strict=True)
                ),
            ),
            section(
                "The machine is a plane there, with w = Σ cᵢ φ(xᵢ), where cᵢ = αᵢyᵢ in an SVM:",
                f"w = {_vector(map(_root, phi.weights(solution).tolist()))},&nbsp; "
                f"b&nbsp;=&nbsp;{number(b)}",
            ),
            section(
                "So w·φ(x) + b is a polynomial here:",
                f"<b>f = {_unbroken(polynomial(phi, solution))}</b>",
            ),
            section(
                f"Both ways agree, for points {names[0]} and {names[1]} (select two to "
                "choose them):",
                f"x = {_vector(map(number, pair[0]))},&nbsp; x′ = {_vector(map(number, pair[1]))}",
                f"K(x, x′) = <b>{number(kernel.matrix(pair[:1], pair[1:]).item(), 7)}</b>",
                f"φ(x)·φ(x′) = <b>{number(float(first @ second), 7)}</b>",
            ),
            _costs(kernel, pair.shape[1], muted),
        )
    )


def _costs(kernel: Kernel, features: int, muted: str) -> str:
    own, constant = (
        (kernel.degree, kernel.coef0 != 0) if isinstance(kernel, Polynomial) else (1, False)
    )
    rows = [("degree", "K", "φ·φ", f"K, {_MANY_INPUTS} inputs", f"φ·φ, {_MANY_INPUTS} inputs")]
    for p in sorted({1, 2, 3, 5, 10, own} - {0}):
        costs = [
            cost
            for d in (features, _MANY_INPUTS)
            for cost in (d + p - 1, feature_count(d, p, constant))
        ]
        cells = (number(float(value)) for value in (p, *costs))
        rows.append(tuple(f"<b>{cell}</b>" if p == own else cell for cell in cells))  # type: ignore[arg-type]
    table = "".join(
        "<tr>" + "".join(f"<td align=right>{cell}</td>" for cell in row) + "</tr>" for row in rows
    )
    return (
        f"<div style='color:{muted}; margin-top:9px'>Multiplications that each way "
        f"needs:</div><table width=100%>{table}</table>"
    )
