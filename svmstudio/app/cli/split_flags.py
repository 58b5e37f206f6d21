"""Apply the flags that choose the test rows and the folds, for every form of the command."""

import argparse
from dataclasses import replace

from svmstudio.app.cli.given_flags import flags_given
from svmstudio.base import InputError
from svmstudio.base.typed_numbers import typed_value
from svmstudio.data.columns.opening_tests import FileOfTests
from svmstudio.scene.document.scene import Scene
from svmstudio.scene.validation.held_out import fold_count
from svmstudio.svm.machines.options import Task


def with_test_share(arguments: argparse.Namespace) -> argparse.Namespace:
    """Return the arguments with a share that was given as --test moved to --holdout."""
    path = arguments.test
    share = None if path is None or path.exists() else typed_value(path.as_posix())
    if share is None or arguments.holdout is not None:
        return arguments
    return argparse.Namespace(**vars(arguments) | {"test": None, "holdout": share})


def check_share(share: float | None) -> None:
    if share is not None and not 0 < share < 1:
        raise InputError(f"--holdout must be a share between 0 and 1, such as 0.3, not {share:g}.")


def file_of_tests(arguments: argparse.Namespace) -> FileOfTests | None:
    has_file = arguments.test is not None or arguments.test_sheet is not None
    if arguments.holdout is not None and has_file:
        flag = "--test" if arguments.test else "--test-sheet"
        raise InputError(f"--holdout and {flag} both choose the test rows. Give only one of them.")
    if arguments.test_labels is not None and not has_file:
        raise InputError("--test-labels needs the test rows too. Add --test FILE.")
    if not has_file:
        return None
    path = arguments.test or arguments.file
    return FileOfTests(path, arguments.test_sheet, arguments.test_labels, arguments.encoding)


def with_validation(scene: Scene, arguments: argparse.Namespace) -> Scene:
    """Return the scene with the seed, the share and the folds that the flags name."""
    check_share(arguments.holdout)
    validation, cv = scene.validation, arguments.cv
    if arguments.seed is not None:
        validation = replace(validation, seed=arguments.seed)
    if arguments.holdout is not None:
        validation = replace(validation, share=arguments.holdout)
    if (cv is not None or arguments.folds is not None) and not scene.tunable:
        raise no_labels_error(scene, "--cv and --folds")
    if arguments.folds is not None:
        if cv not in (None, "given", str(fold_count(scene))):
            raise InputError(
                f"--folds gives {fold_count(scene):,} folds, but --cv asks for {cv}. Leave out "
                "--cv."
            )
    elif cv == "loo" or (cv == "given" and scene.given_folds is not None):
        validation = replace(validation, method=cv)
    elif cv is not None:
        if not (cv.isascii() and cv.isdecimal() and len(cv) < 9 and int(cv) >= 2):
            raise InputError(
                f"--cv must be loo, or a number of folds that is at least 2, not {cv!r}."
            )
        validation = replace(validation, method="k-fold", folds=int(cv))
    return replace(scene, validation=validation)


def validates(arguments: argparse.Namespace) -> bool:
    return arguments.cv is not None or arguments.folds is not None


def no_labels_error(scene: Scene, flags: str) -> InputError:
    return InputError(
        f"The model {scene.machine.name} has no labels to validate against. Leave out {flags}."
    )


def check_can_test(arguments: argparse.Namespace, task: Task) -> None:
    flags = flags_given(arguments, ("test", "holdout", "test_sheet"))
    if flags and task == Task.FEATURES:
        raise InputError(
            f"The model kpca makes no predictions, so it cannot be tested. Leave out {flags[0]}."
        )
