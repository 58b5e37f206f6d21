"""Run `svmstudio sweep`, which prints or saves the table of an experiment."""

import argparse
import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from svmstudio.app.cli import console
from svmstudio.app.cli.advice import notes_on_label
from svmstudio.app.cli.fit_text import as_json
from svmstudio.app.cli.given_flags import flags_given, wishes_of
from svmstudio.app.cli.inputs import Inputs, inputs_of
from svmstudio.app.cli.outputs import check_folder, check_outputs, check_pdf
from svmstudio.app.cli.progress_bar import with_progress_bar
from svmstudio.app.cli.results import TrainedRun, results_of
from svmstudio.app.cli.split_flags import check_share, validates, with_test_share
from svmstudio.base import InputError
from svmstudio.data.columns.loading import with_defaults
from svmstudio.data.samples.draws import repeats_differ
from svmstudio.data.samples.experiments import judging_weight, tabulated, variants_of
from svmstudio.data.writers import experiment_tables
from svmstudio.data.writers.atomic import refuse_workbook_name, write_atomically
from svmstudio.data.writers.trained import TrainedModel
from svmstudio.scene.document import edits
from svmstudio.scene.document.defaults import needs_standardising
from svmstudio.scene.document.experiment import (
    ROWS,
    Experiment,
    ExperimentTable,
    Judge,
    Quantity,
    Value,
    Varied,
)
from svmstudio.scene.document.refitting import refitted
from svmstudio.scene.document.scene import Scene
from svmstudio.scene.validation.measurements import Results
from svmstudio.scene.validation.scene_splits import cv_setup_of
from svmstudio.scene.validation.varying import (
    REPEATS,
    check_task,
    checked,
    keywords_of,
    marked_as_chosen,
    typed_name,
    typed_values,
    with_setting,
)
from svmstudio.svm.machines.options import Task
from svmstudio.views.evaluate.maths.experiment_plans import subject_of
from svmstudio.workbench.words.verdicts import verdict

_WRITERS = {".md": experiment_tables.as_markdown, ".tex": experiment_tables.as_latex}
# These results of `fit` are replaced by their means over the repeats.
_MEANS = {
    "support_vectors": Quantity.SUPPORT,
    "bounded_support_vectors": Quantity.BOUNDED,
    "alpha_sum": Quantity.ALPHA_SUM,
    "dual_objective": Quantity.OBJECTIVE,
    "test_auc": Quantity.TEST_AREA,
}
_ADDED = {
    "w_norm": Quantity.NORM,
    "cv_spread": Quantity.VALIDATION_SPREAD,
    "test_spread": Quantity.TEST_SPREAD,
}


def run_sweep(arguments: argparse.Namespace) -> int:
    experiment = _typed_experiment(arguments)
    inputs, share = _inputs(arguments, experiment)
    scene = inputs.scene
    check_outputs({"--output": arguments.output, "--report": arguments.report}, arguments, scene)
    if share is not None:
        scene = replace(scene, validation=replace(scene.validation, share=share))
    experiment = _judged(experiment, scene, arguments, has_split=share is not None)
    scenes = [
        _scene_of(setting, experiment, replace(inputs, scene=scene), arguments)
        for setting in experiment.settings
    ]
    work = tabulated(
        scene,
        experiment,
        variants_of(scenes, experiment),
        judging_weight(scene, experiment),
        arguments.json,
    )
    table, results = with_progress_bar("Training", work)
    if arguments.output is not None:
        write = _WRITERS.get(arguments.output.suffix.lower(), experiment_tables.as_csv)
        write_atomically(arguments.output, write(table).encode())
    if arguments.report is not None:
        from svmstudio.app.cli.pdfs import save_report

        row = (table.best_rows or [next(k for k, model in enumerate(results.models) if model)])[0]
        best = marked_as_chosen(scenes[row], table, row)
        fitted = None if ROWS in experiment.names else results.models[row]
        save_report(
            arguments,
            best,
            fitted,
            table=replace(table, subject=subject_of(scenes, experiment)),
            is_framed=inputs.source is None,
        )
    for note in (*inputs.notes, *_notes(table, scenes, inputs, arguments)):
        console.print_message(note)
    if arguments.json:
        console.show(as_json(_objects(table, results, scenes, inputs)))
    elif arguments.output is None:
        console.show(f"{experiment_tables.as_text(table)}\n\n{'. '.join(verdict(table))}")
    else:
        console.print_message(f"Saved {arguments.output.name}. {'. '.join(verdict(table))}")
    return 0


def _typed_experiment(arguments: argparse.Namespace) -> Experiment:
    check_pdf(arguments.report, "report")
    check_folder(arguments.output)
    if arguments.output is not None:
        refuse_workbook_name(arguments.output)
    varied = []
    for typed in arguments.vary or [""]:
        name, has_values, values = typed.partition("=")
        if not has_values:
            raise InputError("Say what to vary, and over which values, as in --vary C=0.1,1,10.")
        name = typed_name(name)
        same = ("gamma", "sigma") if name in ("gamma", "sigma") else (name,) * (name != ROWS)
        if flags := flags_given(arguments, same):
            raise InputError(f"{name} is varied, so it cannot be given too. Leave out {flags[0]}.")
        varied.append(Varied(name, typed_values(name, values)))
    repeats = 1 if arguments.repeats is None else REPEATS.check(arguments.repeats, "--repeats")
    return checked(Experiment(tuple(varied), repeats=int(repeats)))


def _inputs(arguments: argparse.Namespace, experiment: Experiment) -> tuple[Inputs, float | None]:
    """Load the data. Beside other test rows, --holdout is a share to validate on: return it too."""
    if arguments.holdout is not None and validates(arguments):
        raise InputError(
            "--holdout and cross-validation both judge the settings, so give only one of them. To "
            f"keep rows for a last test, give --test {arguments.holdout:g} in place of --holdout."
        )
    flags, share = vars(arguments).copy(), None
    if flags_given(arguments, ("test", "test_sheet")):
        share, flags["holdout"] = arguments.holdout, None
        check_share(share)
    if "model" in experiment.names:  # The model decides the task.
        flags["model"] = keywords_of(experiment, experiment.settings[0])["model"]
    return inputs_of(with_test_share(argparse.Namespace(**flags))), share


def _judged(
    experiment: Experiment, scene: Scene, arguments: argparse.Namespace, has_split: bool
) -> Experiment:
    validation = scene.validation
    if scene.task == Task.FEATURES:
        raise InputError("The model kpca makes no predictions to compare. Use svmstudio fit.")
    if not scene.tunable:
        return replace(experiment, judge=Judge.NOTHING)
    if validates(arguments):
        judges = {"loo": Judge.LEAVE_ONE_OUT, "given": Judge.GIVEN_FOLDS}
        judge = judges.get(validation.method, Judge.FOLDS)
        return replace(experiment, judge=judge, folds=validation.folds)
    if has_split or scene.tests is not None:
        return replace(experiment, judge=Judge.SPLIT if has_split else Judge.TESTS)
    return replace(experiment, judge=Judge.NOTHING if arguments.repeats is None else Judge.FOLDS)


def _scene_of(
    setting: tuple[Value, ...],
    experiment: Experiment,
    inputs: Inputs,
    arguments: argparse.Namespace,
) -> Scene:
    """Return the scene that `svmstudio fit` would train, if the setting were given as flags."""
    if inputs.source is None:
        return with_setting(inputs.scene, experiment, setting)
    flags = vars(arguments) | dict(zip(experiment.names, setting, strict=True))
    if "class_weight" in experiment.names:
        flags["class_weight"] = None if flags["class_weight"] == "none" else ["balanced"]
    wishes = wishes_of(argparse.Namespace(**flags))
    check_task(inputs.scene, wishes.keywords)
    return with_defaults(inputs.scene, wishes)


def _notes(
    table: ExperimentTable, scenes: Sequence[Scene], inputs: Inputs, arguments: argparse.Namespace
) -> list[str]:
    scene, experiment = inputs.scene, table.experiment
    notes = notes_on_label(inputs.source) if inputs.source else []
    n_scaled = sum(each.scaling is not None for each in scenes)
    if inputs.source and n_scaled and arguments.scale is None and "scale" not in experiment.names:
        some = "" if n_scaled == len(scenes) else " for some of the settings"
        notes.append(
            f"The features were standardised{some}, because the default γ does not suit their "
            "spread. To choose, give --scale none or --scale standard."
        )
    elif (
        inputs.source
        and not n_scaled
        and arguments.scale is None
        and needs_standardising(scene.points[:, : scene.n_real_features])
    ):
        notes.append("The features keep their units. To scale them, give --scale standard.")
    if experiment.judge == Judge.NOTHING and scene.tunable:
        notes.append("To compare the settings on unseen rows, add --cv 5 or --test FILE.")
    if experiment.repeats > 1 and not repeats_differ(scene, experiment):
        notes.append("These rows are never reshuffled, so every repeat is the same.")
    return notes + ([". ".join(verdict(table))] if arguments.json else [])


def _objects(
    table: ExperimentTable, results: Results, scenes: Sequence[Scene], inputs: Inputs
) -> list[dict[str, Any]]:
    experiment, columns = table.experiment, table.columns
    names = _ADDED | (_MEANS if experiment.repeats > 1 else {})
    numbers = {name: columns[each] for name, each in names.items() if each in columns}
    scores = experiment_tables.scores_of(table) if inputs.scene.tunable else {}
    numbers |= {k: v for k, v in scores.items() if experiment.repeats > 1 or k.startswith("cv_")}
    if experiment.repeats > 1 and Quantity.TEST_BALANCED in columns:
        numbers["test_balanced_accuracy"] = 1 - columns[Quantity.TEST_BALANCED]
    objects = []
    for row, (setting, scene, fitted) in enumerate(
        zip(experiment.settings, scenes, results.models, strict=True)
    ):
        described: dict[str, Any] = {
            name.replace("_", "-"): "inf" if value == math.inf else value
            for name, value in zip(experiment.names, setting, strict=True)
        }
        if fitted is None:
            described |= {"converged": False, "error": table.failure}
        else:
            own = _trained_part(scene, len(fitted.data))
            described |= results_of(
                TrainedRun("", own, TrainedModel.of(own, fitted), inputs.skipped)
            )
        described |= {name: float(values[row]) for name, values in numbers.items()}
        if Quantity.WINS in columns:
            described["wins"] = int(columns[Quantity.WINS][row])
        objects.append(described)
    return objects


def _trained_part(scene: Scene, size: int) -> Scene:
    """Return the scene with only the rows that a model of this size was first trained on."""
    if size >= len(scene.points):
        return scene
    others = np.setdiff1d(
        np.arange(len(scene.points)), cv_setup_of(scene).part(size, scene.validation.seed)
    )
    return refitted(edits.delete_points(scene, others))
