"""Say which settings an experiment can vary, read their typed values, and apply them to a scene."""

import math
import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any

from svmstudio.base import InputError, shortened
from svmstudio.base.parameters import Parameter
from svmstudio.base.typed_lists import typed_numbers
from svmstudio.scene.document import edits
from svmstudio.scene.document.experiment import (
    MAX_REPEATS,
    MAX_SETTINGS,
    ROWS,
    Experiment,
    ExperimentTable,
    Judge,
    Quantity,
    Value,
    is_lowest,
)
from svmstudio.scene.document.keywords import with_keywords
from svmstudio.scene.document.recipe import values_of
from svmstudio.scene.document.scene import Scene
from svmstudio.svm.kernels import KERNELS, Rbf
from svmstudio.svm.kernels.rbf import NOTATIONS, SIGMA
from svmstudio.svm.machines.keywords import machine_named
from svmstudio.svm.machines.options import MULTICLASS, OFFSETS, TOLERANCE, WORKING_SET
from svmstudio.svm.machines.scaling import Scale
from svmstudio.svm.machines.table import MACHINES, machine_parameters
from svmstudio.svm.solvers.optimisers import OPTIMISERS

REPEATS = Parameter(
    "repeats", "The number of repeats", "", (1, 100), integer=True, minimum=1, maximum=MAX_REPEATS
)
_MAX_RUNS = 100_000
_SIZE = Parameter(ROWS, "Training rows", "", (2, 1000), integer=True, minimum=2, maximum=1_000_000)
_NAMED_VALUES: dict[str, Collection[str]] = {
    "model": MACHINES,
    "offset": OFFSETS,
    "multiclass": MULTICLASS,
    "solver": OPTIMISERS,
    "class_weight": ("none", "balanced"),
    "scale": [scale.value for scale in Scale],
}


def _parameters() -> dict[str, Parameter]:
    of_kernels = (parameter for kernel in KERNELS.values() for parameter in kernel.parameters)
    every = (*machine_parameters(), SIGMA, *of_kernels, TOLERANCE, WORKING_SET, _SIZE)
    return {parameter.name: parameter for parameter in reversed(every)}


def variable_names() -> list[str]:
    return [*reversed(_parameters()), "kernel", *_NAMED_VALUES]


def typed_name(text: str) -> str:
    """Return the setting that a flag's name, with or without its dashes, stands for."""
    names = {name.lower(): name for name in variable_names()} | {"σ": "sigma", "γ": "gamma"}
    plain = text.strip().lstrip("-").replace("-", "_").lower()
    if plain not in names:
        known = ", ".join(name.replace("_", "-") for name in variable_names())
        raise InputError(
            f"There is no setting {shortened(text, 30)!r} to vary. Choose one of {known}."
        )
    return names[plain]


def value_of(name: str, value: Value) -> Value:
    """Return one value of a setting, once it has been checked."""
    if name in _parameters():
        return _parameters()[name].check(value)
    allowed = _NAMED_VALUES.get(name)
    if allowed is not None and value not in allowed:
        raise InputError(f"There is no {name} {value!r}. Choose from {', '.join(allowed)}.")
    return value


def typed_values(name: str, text: str) -> tuple[Value, ...]:
    if name in _parameters():
        return tuple(value_of(name, each) for each in typed_numbers(text, MAX_SETTINGS))
    # A kernel's formula may have commas between its brackets.
    items = [item.strip() for item in re.split(r"[,;](?![^(]*\))", text) if item.strip()]
    if not items:
        raise InputError(f"There are no values of {name}. Type some, with commas between them.")
    return tuple(value_of(name, item.lower()) for item in items)


def checked(experiment: Experiment) -> Experiment:
    if len(set(experiment.options)) < len(experiment.options):
        raise InputError("Two of the varied settings set the same thing. Vary it only once.")
    if (size := math.prod(len(each.values) for each in experiment.varied)) > MAX_SETTINGS:
        raise InputError(
            f"These values make {size:,} settings, and the limit is {MAX_SETTINGS:,}. Type fewer."
        )
    if size * experiment.repeats > _MAX_RUNS:
        raise InputError(
            f"{size:,} settings can be repeated at most {_MAX_RUNS // size:,} times. Type fewer "
            "values, or fewer repeats."
        )
    return experiment


def keywords_of(experiment: Experiment, setting: tuple[Value, ...]) -> dict[str, Any]:
    """Return one setting as keywords of `fit`, with its scale and rows if they are varied."""
    keywords: dict[str, Any] = {}
    for varied, value in zip(experiment.varied, setting, strict=True):
        if varied.name == "sigma":
            keywords["gamma"] = NOTATIONS[varied.notation].gamma(float(value))
        else:
            keywords[varied.name] = value
    return keywords


def with_setting(scene: Scene, experiment: Experiment, setting: tuple[Value, ...]) -> Scene:
    """Return the scene with one of the settings. Its scaling stays unless that is varied."""
    keywords = keywords_of(experiment, setting)
    keywords.pop(ROWS, None)
    if keywords.keys() & {"kernel", "model"}:  # A threshold suits only one of those compared.
        scene = replace(scene, threshold=0.0)
    if scale := keywords.pop("scale", None):
        scene = edits.set_scale(scene, Scale(scale))
    if keywords.get("class_weight") == "none":
        scene, keywords["class_weight"] = edits.set_options(scene, class_weight=None), None
    if (
        "sigma" in experiment.names
        and keywords.get("kernel", scene.options.kernel.name) != Rbf.name
    ):
        del keywords["gamma"]
    check_task(scene, keywords)
    sized = {name: value for name, value in scene.recipe.sized.items() if name not in keywords}
    return replace(with_keywords(scene, keywords), recipe=replace(scene.recipe, sized=sized))


def check_task(scene: Scene, keywords: Mapping[str, Any]) -> None:
    if "model" in keywords and scene.task not in machine_named(keywords["model"]).tasks:
        raise InputError(f"The model {keywords['model']} is for another task. Leave it out.")


def names_in_use(scene: Scene) -> list[str]:
    """Return the numeric settings that affect the scene's model."""
    kernel = scene.options.kernel
    names = [parameter.name for parameter in (*scene.machine.parameters, *kernel.parameters)]
    return [*names, *["sigma"] * isinstance(kernel, Rbf), "tol", "working_set", ROWS]


def check_affects(experiment: Experiment, scenes: Sequence[Scene]) -> None:
    """Refuse to vary a number that none of these scenes' models has."""
    in_use = {name for scene in scenes for name in names_in_use(scene)}
    for name in set(experiment.names) & _parameters().keys() - in_use:
        options, symbol = scenes[0].options, symbol_of(name)
        named = name if symbol.isascii() else f"{symbol} ({name})"
        raise InputError(
            f"The model {options.model} with the {options.kernel.name} kernel has no {named}. Vary "
            "another setting, or choose another kernel or model."
        )


def symbol_of(name: str) -> str:
    """Return the name under which the window and the report show a setting."""
    symbols = {"sigma": "σ", "gamma": "γ", "nu": "ν", "epsilon": "ε", ROWS: "training rows"}
    return symbols.get(name, name.replace("_", " "))


def typed_text(value: Value) -> str:
    """Return a value in a short form that can be typed, and that reads back as the same."""
    if isinstance(value, str):
        return value
    if 0 < value < 2**-6 and math.log2(value).is_integer():
        return f"2^{math.log2(value):.0f}"
    return f"{value:.12g}".replace("e+0", "e").replace("e-0", "e-")


def setting_text(experiment: Experiment, setting: tuple[Value, ...]) -> str:
    pairs = zip(experiment.names, setting, strict=True)
    return ", ".join(f"{symbol_of(name)} = {typed_text(value)}" for name, value in pairs)


def with_experiment(scene: Scene, experiment: Experiment) -> Scene:
    scene = replace(scene, experiment=checked(experiment), show=replace(scene.show, size=None))
    return _compared_on_tests(scene, experiment) if experiment.judge == Judge.TESTS else scene


def _compared_on_tests(scene: Scene, experiment: Experiment) -> Scene:
    names = [v.name for v in experiment.varied if v.name != ROWS and len(set(v.values)) > 1]
    return marked_as_compared_on_tests(scene, *names)


def marked_as_compared_on_tests(scene: Scene, *names: str) -> Scene:
    compared = tuple(dict.fromkeys([*scene.recipe.compared_on_tests, *names]))
    return replace(scene, recipe=replace(scene.recipe, compared_on_tests=compared))


def with_row(scene: Scene, table: ExperimentTable, row: int) -> Scene:
    """Return the scene with one row's setting, and with a record of what it was chosen by."""
    experiment = table.experiment
    setting = experiment.settings[row]
    keywords, scene = keywords_of(experiment, setting), with_setting(scene, experiment, setting)
    size = keywords.get(ROWS, len(scene.points))
    show = replace(scene.show, fold=None, size=size if size < len(scene.points) else None)
    return marked_as_chosen(replace(scene, show=show), table, row)


def marked_as_chosen(scene: Scene, table: ExperimentTable, row: int) -> Scene:
    """Record that the row's setting was chosen by its errors, so that no estimate flatters it."""
    experiment, test_errors = table.experiment, table.columns.get(Quantity.TEST)
    is_best_by_tests = test_errors is not None and is_lowest(test_errors)[row]
    if experiment.judge == Judge.TESTS or (is_best_by_tests and row not in table.best_rows):
        scene = _compared_on_tests(scene, experiment)
    if experiment.judge == Judge.NOTHING or len(experiment.settings) == 1:
        return scene
    values, keywords = values_of(scene.options), keywords_of(experiment, experiment.settings[row])
    tuned = {**scene.recipe.tuned, **{name: values[name] for name in keywords.keys() & values}}
    kernels = [v for each in experiment.varied if each.name == "kernel" for v in each.values]
    compared = tuple(name for name in KERNELS if name in kernels) or scene.recipe.compared
    if kernels and scene.machine.parameters:  # Comparing kernels again tunes each of them.
        name = scene.machine.parameters[0].name
        tuned.setdefault(name, values[name])
    recipe = replace(scene.recipe, tuned=tuned, compared=compared, is_chosen_by_hand=True)
    return replace(scene, recipe=recipe)
