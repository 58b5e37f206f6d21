"""Declare the flags that several commands share. Model flags follow from the declared tables."""

import argparse
from pathlib import Path

from svmstudio.app.cli import flag_types
from svmstudio.svm.kernels import KERNELS
from svmstudio.svm.kernels.rbf import SIGMA
from svmstudio.svm.machines.options import MULTICLASS, OFFSETS, TOLERANCE, WORKING_SET
from svmstudio.svm.machines.scaling import Scale
from svmstudio.svm.machines.table import MACHINES, machine_parameters
from svmstudio.svm.solvers.optimisers import OPTIMISERS


def add_path(group: argparse._ActionsContainer, name: str, metavar: str, text: str) -> None:
    group.add_argument(name, type=Path, metavar=metavar, help=text)


def add_data_flags(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("data")
    group.add_argument(
        "--features",
        metavar="A,B|all",
        help="the columns to use as features, by name or by number (the first is 1), or all",
    )
    group.add_argument("--label", metavar="L", help="the column to predict")
    add_path(group, "--labels", "FILE", "take the labels from another file, or from this sheet")
    group.add_argument(
        "--classes",
        metavar="A,B|A,rest",
        help="train on these classes only, or on one against the rest; the first is positive",
    )
    group.add_argument(
        "--where",
        action="append",
        metavar="EXPR",
        help='keep the rows for which this is true, as in "age >= 18"',
    )
    group.add_argument(
        "--column",
        action="append",
        metavar="NAME=EXPR",
        help='add a column, as in "z=x1^2-x2" or "thrifty=mpg>median(mpg)"; it may be repeated',
    )
    group.add_argument(
        "--sheet",
        metavar="NAME",
        help="the worksheet to read, or the matrix in a .mat or .npz file",
    )
    group.add_argument(
        "--encoding",
        type=flag_types.encoding,
        metavar="NAME",
        help="the text encoding, such as utf-8 or cp1252, if it was guessed wrongly",
    )
    group.add_argument(
        "--fill-missing",
        action="store_true",
        help="keep rows with missing values, and fill each gap with the feature's mean",
    )
    group.add_argument(
        "--scale",
        choices=[scale.value for scale in Scale],
        help="standard rescales each feature to mean 0 and standard deviation 1, and range to "
        "[-1, 1]; the default is standard if the default γ does not suit the features",
    )


def add_split_flags(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("test rows and folds")
    add_path(group, "--test", "FILE", "evaluate on this test file, or on a share such as 0.3")
    group.add_argument(
        "--test-sheet", metavar="NAME", help="the sheet of test rows, in the test file or in FILE"
    )
    add_path(group, "--test-labels", "FILE", "take the test rows' labels from another file")
    group.add_argument(
        "--holdout",
        type=flag_types.share,
        metavar="SHARE",
        help="hide this share of the rows, such as 0.3, from training, and evaluate on them",
    )
    group.add_argument(
        "--cv", metavar="K|loo", help="cross-validate with K folds, or with leave-one-out (loo)"
    )
    group.add_argument(
        "--folds",
        metavar="COLUMN",
        help="cross-validate with the folds in this column; a row with -1 is always trained on",
    )
    group.add_argument(
        "--seed",
        type=flag_types.seed,
        metavar="N",
        help="choose other random splits; the default is 0",
    )


def add_model_flags(parser: argparse.ArgumentParser) -> None:
    """Add the flags for the model's options.

    Names and ranges are checked later, by the code that `fit` uses, so the errors are the same.
    """
    group = parser.add_argument_group("model")
    for name, meaning, allowed in (
        ("model", "the model to train", MACHINES),
        ("kernel", "the kernel", [*KERNELS, "or a formula"]),
        ("offset", "how the offset b is fitted", OFFSETS),
        ("multiclass", "one against one, or one against the rest", MULTICLASS),
        ("solver", "the optimiser", OPTIMISERS),
    ):
        group.add_argument(f"--{name}", metavar="NAME", help=f"{meaning}: {', '.join(allowed)}")
    for name, meaning in _numeric_options().items():
        flag = name.replace("_", "-")
        flags = [f"-{flag}", f"--{flag}"] if len(flag) == 1 else [f"--{flag}"]
        group.add_argument(
            *flags, type=flag_types.number_or_fraction, metavar="X", help=meaning.replace("%", "%%")
        )
    group.add_argument(
        "--class-weight",
        action="append",
        metavar="WEIGHTS",
        help="the weights of the classes: balanced, or LABEL=WEIGHT,LABEL=WEIGHT",
    )


def _numeric_options() -> dict[str, str]:
    """Return the help text of each numeric option.

    Kernels share parameter names, so their help says which kernel gives which meaning.
    """
    meanings = {parameter.name: parameter.help for parameter in machine_parameters()}
    for kernel in KERNELS.values():
        for parameter in kernel.parameters:
            earlier = meanings.get(parameter.name, "")
            meaning = f"{kernel.name}: {parameter.help.rstrip('.')}."
            meanings[parameter.name] = f"{earlier} {meaning}".lstrip()
    return meanings | {p.name: p.help for p in (SIGMA, TOLERANCE, WORKING_SET)}
