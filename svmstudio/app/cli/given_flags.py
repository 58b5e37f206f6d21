"""Work out what the flags that were given ask of the data and of the model."""

import argparse
import json
import re
from collections.abc import Iterable, Mapping
from typing import Any

from svmstudio.base import InputError
from svmstudio.data.columns.loading import Wishes
from svmstudio.data.columns.shaping import Derived, Shaping
from svmstudio.svm.kernels import Rbf
from svmstudio.svm.kernels.rbf import SIGMA, gamma_of
from svmstudio.svm.machines.keywords import keyword_names
from svmstudio.svm.machines.scaling import Scale

COLUMN_FLAGS = ("features", "label", "sheet", "labels", "classes", "where", "column", "folds")
SPLIT_FLAGS = ("test", "test_sheet", "test_labels", "holdout", "cv", "folds", "seed")


def flags_given(arguments: argparse.Namespace, names: Iterable[str]) -> list[str]:
    return [f"--{name.replace('_', '-')}" for name in names if getattr(arguments, name) is not None]


def shaping_from(arguments: argparse.Namespace) -> Shaping:
    conditions = arguments.where or []
    if not all(condition.strip() for condition in conditions):
        raise InputError('--where needs a condition, such as "age >= 18".')
    where = conditions[0] if len(conditions) == 1 else " and ".join(f"({c})" for c in conditions)
    columns = tuple(map(Derived.typed, arguments.column or ()))
    return Shaping(columns, where, arguments.folds or "")


def model_keywords(arguments: argparse.Namespace, kernel: str = Rbf.name) -> dict[str, Any]:
    """Return the options that were given. `kernel` is the one in use if no flag names another."""
    given = {name: getattr(arguments, name) for name in keyword_names()}
    keywords = {name: value for name, value in given.items() if value is not None}
    if "class_weight" in keywords:
        keywords["class_weight"] = _class_weight(",".join(keywords["class_weight"]))
    if arguments.sigma is not None:
        if "gamma" in keywords:
            raise InputError("--sigma and --gamma set the same thing. Give only one of them.")
        gamma = gamma_of(SIGMA.check(arguments.sigma))
        if keywords.get("kernel", kernel) == Rbf.name:  # No other kernel has a σ.
            keywords["gamma"] = gamma
    return keywords


def as_flags(values: Mapping[str, float]) -> str:
    """Write numeric options as they would be typed."""
    return " ".join(
        f"{'-' if len(name) == 1 else '--'}{name.replace('_', '-')} {value:g}"
        for name, value in values.items()
    )


def wishes_of(arguments: argparse.Namespace) -> Wishes:
    """Return what the flags ask of a data file."""
    return Wishes(
        features=arguments.features,
        label=arguments.label,
        classes=arguments.classes,
        fill_missing=arguments.fill_missing,
        scale=arguments.scale and Scale(arguments.scale),
        keywords=model_keywords(arguments),
    )


def _class_weight(text: str) -> str | dict[str, Any]:
    if text.strip() == "balanced":
        return "balanced"
    try:
        weights = json.loads(text)
    except ValueError:
        weights = None
    if isinstance(weights, dict):
        return weights
    pairs = [re.fullmatch(r"(.+)[=:](.+)", pair) for pair in text.strip("{} ").split(",")]
    if not all(pairs):
        raise InputError(
            f"--class-weight must be balanced, or weights such as 1=5,-1=1, not {text!r}."
        )
    return {pair[1].strip(" '\""): pair[2].strip() for pair in pairs if pair}
