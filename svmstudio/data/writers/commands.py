"""Write the `svmstudio` commands that repeat a scene's model and its experiment."""

import hashlib
import json
import re
import shlex
import sys
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from svmstudio.base import InputError
from svmstudio.data.columns.choice import numeric_features, safe_features
from svmstudio.data.columns.names import find_column
from svmstudio.data.columns.reloading import is_edited
from svmstudio.data.columns.rows import rows_to_hold_out
from svmstudio.data.columns.source import DataFile, Source, origin_of, source_of
from svmstudio.scene.document.edits import kernel_named
from svmstudio.scene.document.experiment import Experiment, ExperimentTable, Judge, Value, Varied
from svmstudio.scene.document.recipe import unchanged
from svmstudio.scene.document.refitting import tuned_names
from svmstudio.scene.document.scene import Scene
from svmstudio.scene.validation.scene_splits import cv_setup_of
from svmstudio.scene.validation.varying import with_setting
from svmstudio.svm.kernels import KERNELS
from svmstudio.svm.kernels.rbf import NOTATIONS
from svmstudio.svm.machines.options import Options

_LINE_LENGTH, _PIECE_LENGTH = 92, 70
SCENE_NAME = "scene.json"
# These are given as flags only if they are not at their defaults.
_RARE_OPTIONS = ("offset", "multiclass", "solver", "tol", "working_set")
_IS_WINDOWS = sys.platform == "win32"


def command_text(words: Sequence[str]) -> str:
    """Return a command that can be pasted into a shell, on lines that fit a page."""
    lines, mark = ["svmstudio"], "^" if _IS_WINDOWS else "\\"
    for word, following in zip(words, [*words[1:], ""], strict=True):
        starts = range(0, len(word) or 1, _PIECE_LENGTH)
        first, *rest = (_quoted(word[start : start + _PIECE_LENGTH]) for start in starts)
        # A flag stays on the line of its value.
        room = len(_quoted(following[:_PIECE_LENGTH])) + 1 if word.startswith("-") else 0
        if len(lines[-1]) + len(first) + room >= _LINE_LENGTH:
            lines[-1:] = [f"{lines[-1]} {mark}", "   "]
        lines[-1] += f" {first}"
        for piece in rest:  # A long word goes on in the first column of the next line.
            lines[-1:] = [lines[-1] + mark, piece]
    return "\n".join(lines)


def _quoted(word: str) -> str:
    if not _IS_WINDOWS:
        return shlex.quote(word)
    if re.fullmatch(r"[\w.+-]+", word):
        return word
    # Command Prompt expands %NAME% even between quotation marks, but not across them.
    return '"' + re.sub(r'(\\*)("|%|$)', _escaped_for_windows, word) + '"'


def _escaped_for_windows(match: re.Match[str]) -> str:
    return 2 * match[1] + {'"': '""', "%": '"^%"', "": ""}[match[2]]


def _needs_scene_file(scene: Scene) -> bool:
    """Return whether the scene must be saved as `SCENE_NAME`, as flags cannot describe its data."""
    return not _data_words(scene)


def _has_enough_for_folds(scene: Scene) -> bool:
    try:
        return bool(cv_setup_of(scene).folds())
    except InputError:
        return False


def hides_tuning(scene: Scene) -> bool:
    """Return whether flags give a tuned setting. Validating that model would then flatter it."""
    return bool(tuned_names(scene)) and not _needs_scene_file(scene)


def fit_words(scene: Scene) -> list[str]:
    flags, validation = model_flags(scene), scene.validation
    # If the command sizes both to the label itself, its folds do so too, as the window's do.
    if {"C", "epsilon"} <= set(unchanged(scene.recipe.sized, scene.options)):
        flags = {name: value for name, value in flags.items() if name not in ("C", "epsilon")}
    words = ["fit", *_problem_words(scene, _data_words(scene), flags)]
    if scene.held_out and not _needs_scene_file(scene):
        words += ["--holdout", _number(validation.share)]
    # Beside a test error, a report also gives the validation error that tuning saw.
    is_validated = not hides_tuning(scene)
    if scene.tests is not None:
        is_validated = hides_tuning(scene) and not scene.recipe.compared_on_tests
    if is_validated and scene.tunable and _has_enough_for_folds(scene):
        by_method = {"k-fold": ["--cv", str(validation.folds)], "loo": ["--cv", "loo"]}
        words += _given_fold_words(scene, _data_words(scene)) if validation.is_given else []
        words += by_method.get(validation.method, [])
    return words


def with_command(scene: Scene, table: ExperimentTable) -> ExperimentTable:
    """Return the table with the commands that repeat it.

    Flags hold one value of a setting such as γ, so kernels that disagree get a command each.
    """
    whole, parts = table.experiment, [table.experiment]
    if "kernel" in whole.names and _data_words(scene) and _kernel_flags(scene, whole) is None:
        parts = [
            replace(
                whole,
                varied=tuple(
                    replace(each, values=(name,)) if each.name == "kernel" else each
                    for each in whole.varied
                ),
            )
            for name in _kernels_of(whole)
        ]
    commands = [sweep_words(scene, each) for each in parts]
    reads_scene = any(SCENE_NAME in words for words in commands)
    return replace(
        table,
        command="\n".join(map(command_text, commands)),
        scene_digest=_scene_digest(scene, whole) if reads_scene else "",
    )


def _kernels_of(experiment: Experiment) -> tuple[Value, ...]:
    return next((each.values for each in experiment.varied if each.name == "kernel"), ())


def is_repeatable(scene: Scene, table: ExperimentTable) -> bool:
    """Return whether a kept table's command still gives its numbers, if this scene is saved."""
    return not table.scene_digest or table.scene_digest == _scene_digest(scene, table.experiment)


def _scene_digest(scene: Scene, experiment: Experiment) -> str:
    """Sum up what a sweep takes from a scene's file, because its flags do not say it."""
    tests, validation, rare = scene.tests, scene.validation, (*_RARE_OPTIONS, "class_weight")
    arrays = scene.points, scene.labels, scene.given_folds, tests.points if tests else None
    settings = (
        scene.axis_weights, scene.active_threshold, validation.share, validation.seed,
        {name: value for name, value in model_flags(scene).items() if name in rare},
        [kernel_named(scene, name).values for name in KERNELS if name in _kernels_of(experiment)],
    )  # fmt: skip
    digest = hashlib.sha256(json.dumps(settings, sort_keys=True).encode())
    for array in arrays:
        digest.update(b"none" if array is None else array.astype(np.float64).tobytes())
    return digest.hexdigest()[:16]


def sweep_words(scene: Scene, experiment: Experiment) -> list[str]:
    data, flags = _data_words(scene), model_flags(scene)
    if "kernel" in experiment.names:
        flags = {k: v for k, v in flags.items() if k not in scene.options.kernel.values}
        of_kernels = _kernel_flags(scene, experiment)
        # A scene file holds each kernel's own settings, which flags can give only if they agree.
        data = () if of_kernels is None else data
        flags |= of_kernels if data and of_kernels else {}
    fixed = {name: value for name, value in flags.items() if name not in experiment.options}
    words = ["sweep", *_problem_words(scene, data, fixed)]
    share = _number(scene.validation.share)
    for varied in experiment.varied:
        words += ["--vary", _varied_text(varied)]
    if scene.held_out and data:
        words += ["--holdout" if experiment.judge == Judge.TESTS else "--test", share]
    words += {
        Judge.FOLDS: ["--cv", str(experiment.folds)],
        Judge.LEAVE_ONE_OUT: ["--cv", "loo"],
        Judge.GIVEN_FOLDS: _given_fold_words(scene, data),
        Judge.SPLIT: ["--holdout", share],
    }.get(experiment.judge, [])
    return words + ["--repeats", str(experiment.repeats)] * (experiment.repeats > 1)


def _kernel_flags(scene: Scene, experiment: Experiment) -> dict[str, str] | None:
    """Return the fixed settings of the kernels that are compared, or None if two disagree."""
    flags: dict[str, str] = {}
    for setting in experiment.settings:
        for name, value in with_setting(scene, experiment, setting).options.kernel.values.items():
            if name not in experiment.options and flags.setdefault(name, _number(value)) != _number(
                value
            ):
                return None
    return flags


def _varied_text(varied: Varied) -> str:
    name, values = varied.name.replace("_", "-"), varied.values
    if name == "sigma" and varied.notation != Varied.notation:
        name = "gamma"
        values = tuple(NOTATIONS[varied.notation].gamma(float(value)) for value in values)
    return f"{name}={','.join(v if isinstance(v, str) else _number(v) for v in values)}"


def _given_fold_words(scene: Scene, data: Sequence[str]) -> list[str]:
    origin = origin_of(scene)
    if origin is None or not data:
        return ["--cv", "given"]
    return _flag("--folds", origin.conventions.shaping.folds)


def _flag(name: str, value: str) -> list[str]:
    """Return a flag with its value. A value such as -x must be joined to it, or it is a flag."""
    return [f"{name}={value}"] if value.startswith("-") else [name, value]


def _problem_words(scene: Scene, data: Sequence[str], flags: Mapping[str, str]) -> list[str]:
    """Return the words for the data, or else the scene's file, and then those for the model."""
    words = list(data or [SCENE_NAME])
    for name, value in flags.items():
        dashes = "-" if len(name) == 1 else "--"
        words += _flag(dashes + name.replace("_", "-"), value)
    return words + ["--seed", str(scene.validation.seed)] * bool(scene.validation.seed)


def _number(value: float) -> str:
    return f"{value:.15g}"


def model_flags(scene: Scene) -> dict[str, str]:
    """Return the value of each flag that the scene's model needs."""
    options, usual = scene.options, Options(offset=scene.machine.offsets[0])
    flags = {"scale": scene.scale.value, "model": options.model, "kernel": options.kernel.keyword}
    numbers = options.kernel.values | {p.name: options.value(p) for p in scene.machine.parameters}
    flags |= {name: _number(value) for name, value in numbers.items()}
    for name in _RARE_OPTIONS:
        if (value := getattr(options, name)) != getattr(usual, name):
            flags[name] = value if isinstance(value, str) else _number(value)
    if isinstance(weights := options.class_weight, Mapping):
        by_name = {scene.classes[label]: weight for label, weight in weights.items()}
        flags["class_weight"] = json.dumps(by_name, ensure_ascii=False)
    elif weights:
        flags["class_weight"] = weights
    return flags


@lru_cache(1)
def _data_words(scene: Scene) -> tuple[str, ...]:
    source = source_of(scene)
    if source is None or not _flags_describe(scene, source):
        return ()
    table, choice, (file, *label_files) = source.table, source.choice, source.files
    words = [_file_word(file), *_sheet_words("--sheet", file)]
    words += ["--encoding", file.encoding] if table.encoding_note and file.encoding else []
    for labels in label_files:
        is_same_file = labels.digest == file.digest
        words += _flag("--labels", (labels.sheet or "") if is_same_file else _file_word(labels))
    for derived in source.conventions.shaping.columns:
        words += _flag("--column", str(derived))
    if where := source.conventions.shaping.where:
        words += _flag("--where", where)
    if choice.label is not None and scene.tunable:
        words += _flag("--label", table.columns[choice.label].name)
    if source.removed_classes(scene) or choice.classes:
        classes = scene.classes[::-1] if len(scene.classes) == 2 else scene.classes
        words += _flag("--classes", ",".join(classes))
    words += _feature_words(scene, source)
    words += ["--fill-missing"] * choice.fill_missing
    if scene.tests and source.test_files:
        tests, *test_labels = source.test_files
        words += ["--test", _file_word(tests), *_sheet_words("--test-sheet", tests)]
        words += [word for labels in test_labels for word in ("--test-labels", _file_word(labels))]
    return tuple(words)


def _feature_words(scene: Scene, source: Source) -> list[str]:
    """Return the shortest flag that chooses the features. The default ones need none."""
    table, features, label = source.table, list(source.choice.features), source.choice.label
    if scene.tunable and not source.conventions.shaping.folds:
        if features == numeric_features(table, label):
            return []
        if features == safe_features(table, label) and find_column(table, "all") is None:
            return ["--features", "all"]
    return _flag("--features", ",".join(table.columns[index].name for index in features))


def _file_word(file: DataFile) -> str:
    return f"./{file.name}" if file.name.startswith("-") else file.name


def _sheet_words(flag: str, file: DataFile) -> list[str]:
    return _flag(flag, file.sheet) if file.sheet else []


def _flags_describe(scene: Scene, source: Source) -> bool:
    """Return whether the scene's rows and columns are just those that flags can ask of its file."""
    choice, validation = source.choice, scene.validation
    is_plain = not (choice.ranks or choice.components or scene.active_threshold) and choice.one_hot
    is_plain = is_plain and scene.originals is None and set(scene.axis_weights) == {1.0}
    is_plain = is_plain and 0 < len(source.files) <= 2 and choice.task == scene.task
    if not is_plain or is_edited(scene):
        return False
    if scene.tests is None:
        return True
    if source.held_out is None:
        return bool(source.test_files)
    rows = rows_to_hold_out(source.table, choice, validation.share, validation.seed)
    return np.array_equal(rows, source.held_out) and not source.removed_classes(scene)
