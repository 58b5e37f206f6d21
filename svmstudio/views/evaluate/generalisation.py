"""Draws the experiments on other lines, other samples, more points and more features."""

import numpy as np

from svmstudio.base.arrays import Floats, Ints
from svmstudio.base.wording import count, number, percent
from svmstudio.scene.document.geometry import Rect
from svmstudio.scene.document.scene import Scene
from svmstudio.scene.solved.headlines import error_text
from svmstudio.svm.machines.options import Task
from svmstudio.views.evaluate.maths.learning_curve import N_REPEATS, LearningCurve
from svmstudio.views.evaluate.maths.noise import NOISE_COUNTS, NoiseCurves
from svmstudio.views.evaluate.maths.other_samples import N_SAMPLES, OtherSamples
from svmstudio.views.evaluate.maths.separating_lines import N_LINES, SeparatingLines
from svmstudio.workbench.plot.lines import line_across
from svmstudio.workbench.plot.readouts import curves_readout
from svmstudio.workbench.plot.shapes import (
    Area,
    Axis,
    Key,
    Lines,
    Marker,
    Markers,
    Plot,
    Readout,
    Shape,
    Stroke,
    Text,
    span,
    swatch,
    xy,
)
from svmstudio.workbench.plot.theme import Theme, faded

_OPACITIES = (0.22, 0.5, 0.95)
_EASY_ERROR = 0.01
_TOO_EASY = "These classes are easy, so the sample Overlapping or Two moons would show more."


def _error_axis(title: str, task: Task) -> Axis:
    is_share = task == Task.CLASSIFY
    return Axis(title if is_share else f"typical {title}", percent=is_share, term="test-error")


def _thirds(lines: SeparatingLines) -> list[Ints]:
    """Return the random lines' indices in three groups, from the narrowest margins up."""
    return np.array_split(1 + np.argsort(lines.widths[1:]), len(_OPACITIES))


def fan_shapes(lines: SeparatingLines, view: Rect, theme: Theme) -> list[Shape]:
    return [
        Lines(
            [line_across(lines.scene, view, lines.normals[k], lines.offsets[k]) for k in group],
            Stroke(faded(theme.accent, 0.75 * opacity), 1),
        )
        for group, opacity in zip(_thirds(lines), _OPACITIES, strict=True)
    ]


def lines_chart(lines: SeparatingLines, errors: Floats, theme: Theme) -> Plot:
    dots, top = xy(lines.widths, errors), max(1.1 * float(errors.max()), 0.02)
    axes = Axis("margin width", term="margin-width"), _error_axis("test error", Task.CLASSIFY)
    plot = Plot(Rect(0, 1.07 * lines.widths[0], -0.04 * top, top), axes=axes)
    for group, opacity in zip(_thirds(lines), _OPACITIES, strict=True):
        dot = Marker("circle", 9, faded(theme.accent, opacity), Stroke(theme.accent, 0.8))
        plot.shapes.append(Markers(dots[group], (dot,)))
    star = Marker("star", 15, theme.ink, Stroke(theme.paper, 1))
    plot.shapes.append(Markers(dots[:1], (star,)))
    plot.legend = [Key(dot, "one purple line"), Key(star, "widest margin", "hard-margin")]
    narrow, _, wide = (percent(float(errors[group].mean())) for group in _thirds(lines))
    plot.caption = (
        f"On {lines.origin}, the narrowest third of the {N_LINES} lines average {narrow}, the "
        f"widest third {wide}, and the star has {percent(errors[0])}."
    )

    def readout(position: Floats) -> Readout:
        width, error = dots[np.hypot(*((dots - position) / plot.view.size).T).argmin()].tolist()
        return Readout(
            (f"margin width: {number(width)}", f"test error: {percent(error)}"), (width, error)
        )

    plot.readout = readout
    return plot


def sample_stroke(theme: Theme) -> Stroke:
    return Stroke(faded(theme.accent, 0.45), 1)


def samples_chart(samples: OtherSamples, best: float | None, theme: Theme) -> Plot:
    """Return two columns of dots. The axis holds still while a slider moves, if they fit on it."""
    task, test = samples.scene.task, samples.draws.test
    columns = {"training points": samples.training_errors, "test points": samples.test_errors}
    usual = 0.2 if test.values is None else float(test.values.std()) / 2 or 1.0
    top = usual * max(1, np.ceil(np.nanmax(list(columns.values())) / usual * 1.04))
    top = min(top, 1.03) if task == Task.CLASSIFY else top
    x_axis = Axis("measured on", ticks=tuple(enumerate(columns)))
    plot = Plot(Rect(-0.6, 1.75, -0.03 * top, top), axes=(x_axis, _error_axis("error", task)))
    dot, mean_line = Marker("circle", 8, faded(theme.accent, 0.6)), Stroke(theme.ink, 2.5)
    for x, errors in enumerate(columns.values()):
        mean = float(np.mean(errors[np.isfinite(errors)])) if np.isfinite(errors).any() else np.nan
        plot.shapes += [
            Markers(xy(x + np.linspace(-0.24, 0.24, len(errors)), errors), (dot,)),
            Lines([xy([x - 0.3, x + 0.3], mean)], mean_line),
            Text(
                (x + 0.33, mean),
                error_text(mean, task),
                theme.ink,
                (0, 0.5),
                size=13,
                style="bold",
                backing=theme.paper,
            ),
        ]
    plot.legend = [Key(dot, "one sample"), Key(mean_line, "mean")]
    plot.legend.append(Key(sample_stroke(theme), "its line, on the main plot"))
    if samples.scene.along_f:
        plot.legend.pop()
    if best is not None:
        plot.shapes.insert(0, Lines([xy([0.65, 1.75], best)], Stroke(theme.muted, 1.5, (5, 4))))
        plot.legend.append(Key(Stroke(theme.muted, 1.5, (5, 4)), "best possible", "bayes"))
    plot.caption = _samples_caption(samples)
    return plot


def _samples_caption(samples: OtherSamples) -> str:
    draws, task, size = samples.draws, samples.scene.task, len(samples.draws.samples[0])
    spread = error_text(samples.disagreement, task)
    kind = "fresh draws" if draws.are_fresh else "bootstrap samples"
    if np.isnan(samples.test_errors).all():
        return (
            f"The samples are {N_SAMPLES} {kind} of {size:,} points. Every point helped to choose "
            "this model, so none can test it. To see test errors, set some points aside."
        )
    sentences = [
        f"The samples are {N_SAMPLES} {kind} of {size:,} points, tested on {draws.origin}.",
        f"On average, a model disagrees with the majority on {spread} of those."
        if task == Task.CLASSIFY
        else f"A curve is typically {spread} from the mean curve.",
    ]
    if task == Task.CLASSIFY and not (samples.test_errors > _EASY_ERROR).any():
        sentences.append(_TOO_EASY)
    if n_failed := N_SAMPLES - len(samples.test_errors):
        sentences.append(f"For {count(n_failed, 'sample')}, there was no solution.")
    if samples.scene.along_f:
        sentences.append("Choose Slice to see the lines.")
    return " ".join(sentences)


def _curves_plot(
    axes: tuple[Axis, Axis], view: Rect, curves: dict[str, tuple[Floats, Stroke]]
) -> Plot:
    plot = Plot(view, axes=axes)
    for name, (vertices, stroke) in curves.items():
        plot.shapes += [
            Lines([vertices], stroke),
            Markers(vertices, (Marker("circle", 5, stroke.colour),)),
        ]
        plot.legend.append(Key(stroke, name))
    return plot


def learning_chart(curve: LearningCurve, scene: Scene, best: float | None, theme: Theme) -> Plot:
    is_solved = np.isfinite(curve.test).mean(axis=1) >= 0.5
    if not is_solved.any():
        return Plot.from_message(
            "With these settings, most samples have no solution. Try a finite C."
        )
    xs, test = np.log10(curve.all_sizes[: len(curve.test)])[is_solved], curve.test[is_solved]
    mean, spread = np.nanmean(test, axis=1), np.nanstd(test, axis=1)
    curves = {
        "test": (xy(xs, mean), Stroke(theme.accent, 2.5)),
        "training": (xy(xs, np.nanmean(curve.training[is_solved], axis=1)), Stroke(theme.muted, 2)),
    }
    now, top = np.log10(len(scene.points)), 1.08 * float((mean + spread).max()) or 0.1
    is_easy = scene.task == Task.CLASSIFY and mean.max() < _EASY_ERROR
    top = 0.05 if is_easy else top
    left, right = span([*np.log10(curve.all_sizes), now], 0.04)
    amounts = (digit * 10**power for power in range(6) for digit in (1, 2, 5))
    ticks = tuple((float(np.log10(amount)), f"{amount:,}") for amount in amounts)
    axes = Axis("number of training points", True, ticks), _error_axis("error", scene.task)
    plot = _curves_plot(axes, Rect(left, right, -0.03 * top, top), curves)
    band, dashed = faded(theme.accent, 0.16), Stroke(theme.ink, 1.2, (2, 3))
    outline = np.vstack([xy(xs, mean + spread), xy(xs, np.maximum(mean - spread, 0))[::-1]])
    plot.shapes[:0] = [Area(outline, band), Lines([xy(now, [-top, top])], dashed)]
    plot.legend += [swatch(band, "standard deviation"), Key(dashed, "now")]
    if best is not None:
        plot.shapes.append(Lines([xy([left, right], best)], Stroke(theme.muted, 1.5, (5, 4))))
        plot.legend.append(Key(Stroke(theme.muted, 1.5, (5, 4)), "best possible", "bayes"))
    plot.readout = curves_readout(axes, {name: vertices for name, (vertices, _) in curves.items()})
    plot.caption = f"Each dot is the mean of {N_REPEATS} models, tested on {curve.origin}."
    if np.isnan(curve.test).any():
        plot.caption += " Those with no solution are left out, as is a size where most had none."
    if is_easy:
        plot.caption += f" {_TOO_EASY}"
    return plot


def noise_chart(noise: NoiseCurves, scene: Scene, theme: Theme) -> Plot:
    xs = np.arange(len(noise.linear), dtype=float)
    curves = {
        "linear": (xy(xs, noise.linear), Stroke(theme.ink, 2.5)),
        "RBF": (xy(xs, noise.rbf), Stroke(theme.accent, 2.5)),
        f"{scene.studies.neighbours} nearest neighbours": (
            xy(xs, noise.neighbours),
            Stroke(theme.muted, 2.5, (6, 3)),
        ),
        "linear, on its training points": (
            xy(xs, noise.linear_training),
            Stroke(theme.ink, 1, (2, 3)),
        ),
    }
    ticks = tuple((float(k), str(amount)) for k, amount in enumerate(NOISE_COUNTS))
    axes = Axis("noise features added", ticks=ticks), _error_axis("error", Task.CLASSIFY)
    top = max(0.55, 1.05 * max(float(vertices[:, 1].max()) for vertices, _ in curves.values()))
    plot = _curves_plot(axes, Rect(-0.4, len(NOISE_COUNTS) - 0.4, -0.015, top), curves)
    plot.caption = (
        f"The thick curves are errors on {noise.origin}, after training on {noise.n_training:,} "
        "points. Whatever your own settings, both machines have C = 1, and the RBF kernel widens "
        "as features are added."
    )

    def readout(position: Floats) -> Readout:
        k = int(np.abs(xs - position[0]).argmin())
        errors = (f"{name}: {percent(vertices[k, 1])}" for name, (vertices, _) in curves.items())
        return Readout((count(NOISE_COUNTS[k], "noise feature"), *errors), (k, noise.linear[k]))

    plot.readout = readout
    return plot
