"""Where an axis has its ticks, and short labels for them at any size of number."""

import math

from svmstudio.render.shapes import Axis
from svmstudio.wording import number, raised

Ticks = list[tuple[float, str]]
_LONGEST_LABEL = 7


def ticks_for(axis: Axis, low: float, high: float, most: float) -> tuple[Ticks, str]:
    """The ticks and the title, which says what was taken out of the labels to keep them short."""
    if axis.ticks is not None:
        return [tick for tick in axis.ticks if low <= tick[0] <= high], axis.title
    if not 0 < high - low < math.inf:
        return [], axis.title
    if axis.log:
        return _decades(low, high, most), axis.title
    step = round_step((high - low) / max(most, 2))
    if math.floor(high / step) - math.ceil(low / step) < 1:  # one tick gives no scale
        step = round_step((high - low) / 4.5)
    step = max(step, 1) if axis.whole else step
    places = [k * step for k in range(math.ceil(low / step), math.floor(high / step) + 1)]
    labels = _labels(places, step)
    if max(map(len, labels), default=0) <= _LONGEST_LABEL:
        return list(zip(places, labels, strict=True)), axis.title

    title, offset = axis.title, 0.0
    if max(abs(low), abs(high)) > 3000 * step:
        coarse = 10.0 ** math.ceil(math.log10(high - low) + 1)
        offset = round((low + high) / 2 / coarse) * coarse
        title = f"{title} {'−' if offset > 0 else '+'} {abs(offset):,.14g}"
    labels = _labels([place - offset for place in places], step)
    if max(map(len, labels)) > _LONGEST_LABEL:
        power = 3 * math.floor(math.log10(max(abs(low - offset), abs(high - offset))) / 3)
        labels = _labels([(place - offset) / 10.0**power for place in places], step / 10.0**power)
        title = f"{title}, in units of 10{raised(power)}"
    return list(zip(places, labels, strict=True)), title


def round_step(least: float) -> float:
    decade = 10.0 ** math.floor(math.log10(least))
    return next(size * decade for size in (1, 2, 5, 10) if size * decade >= least * (1 - 1e-9))


def _labels(places: list[float], step: float) -> list[str]:
    decimals = max(0, -math.floor(math.log10(step) + 1e-9))
    return [f"{place:z,.{decimals}f}".replace("-", "−") for place in places]


def _decades(low: float, high: float, most: float) -> Ticks:
    if high - low < 1.6:
        values = [m * 10.0**p for p in range(math.floor(low), math.ceil(high)) for m in (1, 2, 5)]
        return [(math.log10(v), number(v)) for v in values if low <= math.log10(v) <= high]
    stride = math.ceil((high - low) / max(most, 2))
    powers = [p for p in range(math.ceil(low), math.floor(high) + 1) if p % stride == 0]
    return [(p, f"{10.0**p:g}" if -3 < p < 4 else f"10{raised(p)}") for p in powers]
