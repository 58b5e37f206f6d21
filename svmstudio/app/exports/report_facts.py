"""Describe a scene's data, its recipe and its settings, for the lab report."""

from collections import defaultdict

import numpy as np

from svmstudio.base import count, number, shortened
from svmstudio.base.wording import listed
from svmstudio.data.columns.class_choice import written
from svmstudio.data.columns.reloading import is_edited
from svmstudio.data.columns.source import Origin, origin_of, source_of
from svmstudio.data.samples.draws import can_draw_again
from svmstudio.data.writers.commands import model_flags
from svmstudio.scene.document.experiment import Judge, Varied
from svmstudio.scene.document.refitting import tuned_names
from svmstudio.scene.document.scene import FRESH, HELD_OUT, Scene
from svmstudio.scene.validation.varying import symbol_of
from svmstudio.svm.kernels import Rbf
from svmstudio.svm.kernels.rbf import NOTATIONS
from svmstudio.svm.machines.options import Task
from svmstudio.workbench.words.phrases import joined

Facts = list[tuple[str, str]]
_MAX_NAMES, _MAX_SUMMARISED = 40, 20


def data_facts(scene: Scene) -> Facts:
    origin, source, spec = origin_of(scene), source_of(scene), scene.sample_spec
    name = scene.title or "Clicked points"
    if origin and origin.files and origin.files[0].sheet:
        name += f", sheet {origin.files[0].sheet}"
    if source and not source.is_drawn:
        name += f", with {count(len(source.table), 'row')}"
    if spec and can_draw_again(scene):
        name += f", a generated sample with the noise {spec.noise:g} and the seed {spec.seed}"
    facts = [("Data", name), ("Training rows", f"{len(scene.points):,}")]
    if scene.tests:
        origins = {
            HELD_OUT: f"set aside at random, with the seed {scene.validation.seed}",
            FRESH: "drawn in the same way",
        }
        where = origins.get(scene.tests.origin, f"from {scene.tests.origin}")
        sheet = origin.test_files[0].sheet if origin and origin.test_files else None
        if sheet:
            where += f", sheet {sheet}"
        facts.append(("Test rows", f"{len(scene.tests.points):,}, {where}"))
    facts.append(("Features", listed(scene.axis_names[: scene.n_real_features], _MAX_NAMES)))
    if scene.task == Task.REGRESS or (scene.label_name and scene.tunable):
        facts.append(("Label", scene.label_name or scene.axis_names[-1]))
    if scene.task == Task.CLASSIFY:
        sizes = [f"{scene.classes[label]} ({scene.counts[label]:,})" for label in scene.present]
        facts.append(("Classes", listed(sizes, _MAX_NAMES)))
    return facts


def column_summary(scene: Scene) -> list[list[str]]:
    """Return a table of the first columns' statistics over the training rows."""
    columns = [(n, values) for n, values in zip(scene.axis_names, scene.points.T, strict=True) if n]
    n_omitted = len(columns) - _MAX_SUMMARISED
    return [
        ["In training", "mean", "standard deviation", "least", "greatest"],
        *(
            [
                shortened(name, 40),
                *(number(float(f(values)), 4) for f in (np.mean, np.std, np.min, np.max)),
            ]
            for name, values in columns[:_MAX_SUMMARISED]
        ),
        *([[f"and {n_omitted:,} more", *[""] * 4]] if n_omitted > 0 else []),
    ]


def recipe_facts(scene: Scene) -> Facts:
    origin, source, steps = origin_of(scene), source_of(scene), scene.preparation
    facts = _shaping_facts(origin) if origin else []
    if source and source.dataset.skipped:
        facts.append(
            ("Missing values", f"{count(source.dataset.skipped, 'row is', 'rows are')} skipped")
        )
    if source and source.choice.task == scene.task and is_edited(scene):
        facts.append(("Edits", "points were added, moved or deleted by hand"))
    if origin and origin.choice.fill_missing:
        facts.append(("Gaps", "filled with the training rows' mean, or their commonest category"))
    if steps and steps.ranks:
        facts.append(
            ("Picked features", f"the best of {len(steps.pool):,}, by the training labels")
        )
    if steps and steps.projects:
        facts.append(("Components", f"the first two, of {count(len(steps.used), 'feature')}"))
    facts.append(
        ("Scaling", f"{scene.scale.participle}, by the training rows" if scene.scaling else "none")
    )
    if set(scene.axis_weights) != {1}:
        facts.append(("Axis weights", ", ".join(map(number, scene.axis_weights))))
    return facts + [("Tuned", each) for each in _tuning_texts(scene)]


def _tuning_texts(scene: Scene) -> list[str]:
    on_tests = {"gamma" if name == "sigma" else name for name in scene.recipe.compared_on_tests}
    is_split = scene.validation.method == "holdout" or (
        scene.experiment is not None and scene.experiment.judge == Judge.SPLIT
    )
    in_training = f"{'validation' if is_split else 'cross-validation'} on the training rows"
    by_method = defaultdict(list)
    for name in tuned_names(scene):
        by_method["the test error" if name in on_tests else in_training].append(symbol_of(name))
    return [f"{joined(names)}, by {method}" for method, names in by_method.items()]


def _shaping_facts(origin: Origin) -> Facts:
    conventions = origin.conventions
    facts = [
        ("Labels from", file.name + f", sheet {file.sheet}" * bool(file.sheet))
        for file in origin.files[1:]
    ]
    facts += [
        ("New column", f"{name} = {formula}") for name, formula in conventions.shaping.columns
    ]
    facts += [
        ("Statistic", f"{of} = {number(value, 8)}") for of, value in conventions.statistics.items()
    ]
    if conventions.shaping.where:
        facts.append(("Rows kept", f"those where {conventions.shaping.where}"))
    if classes := written(origin.choice.classes):
        facts.append(
            ("Classes kept", " against ".join(classes) if len(classes) == 2 else listed(classes))
        )
    if conventions.shaping.folds:
        facts.append(("Folds", f"given by {conventions.shaping.folds}"))
    return facts + [
        ("Encoding", each.note)
        for each in conventions.encodings
        if each.categories or each.date_order
    ]


def setting_facts(scene: Scene) -> Facts:
    flags, kernel = model_flags(scene), scene.options.kernel
    facts = [("Model", f"{scene.machine.title} ({flags['model']})"), ("Kernel", kernel.keyword)]
    for name, value in flags.items():
        if name == "gamma" and isinstance(kernel, Rbf):
            value += (
                f", which is σ = {number(NOTATIONS[Varied.notation].value(kernel.gamma), 6)} in "
                "exp(−d²/2σ²)"
            )
        facts += [(symbol_of(name), value)] * (name not in ("model", "kernel", "scale"))
    return facts + [("Threshold", number(scene.threshold, 6))] * bool(scene.active_threshold)
