"""Runs `svmstudio fit`, which trains on a file, reports, and saves the requested outputs."""

import argparse
import os
from dataclasses import replace
from itertools import combinations
from typing import Any

from svmstudio.app.cli import console
from svmstudio.app.cli.advice import advice_on
from svmstudio.app.cli.inputs import Inputs, inputs_of
from svmstudio.app.cli.report import as_json, as_text
from svmstudio.app.cli.results import TrainedRun, results_of
from svmstudio.app.cli.validation import tuned, validated, validation_for
from svmstudio.base import InputError, run_to_end
from svmstudio.data.columns.source import data_file_of
from svmstudio.data.writers.atomic import write_atomically
from svmstudio.data.writers.inputs import refuse_to_overwrite
from svmstudio.data.writers.libsvm_model import save_libsvm_model
from svmstudio.data.writers.predictions import check_predicts, predictions_csv
from svmstudio.data.writers.range_file import range_file_for
from svmstudio.data.writers.trained import TrainedModel, check_converged
from svmstudio.svm.machines.probability import calibrate, check_has_classes
from svmstudio.svm.machines.training import train


def run_fit(arguments: argparse.Namespace) -> int:
    inputs = inputs_of(arguments)
    _check_outputs(arguments, inputs)
    if arguments.predict is not None:
        check_predicts(inputs.scene.task)
    if arguments.probability:
        check_has_classes(inputs.scene.options)
    if arguments.figure is not None:
        from svmstudio.app.cli import figure

        figure.check_figure(arguments.figure)
    notes = list(inputs.notes)
    run = _trained(arguments, inputs, notes)
    results = results_of(run)
    if arguments.save_model is not None or arguments.predict is not None:
        check_converged(run.fitted)
    elif not run.fitted.converged:
        notes.append(run.fitted.why_unconverged())
    calibration = run_to_end(calibrate(run.fitted)) if arguments.probability else None
    if arguments.save_model is not None:
        notes.append(save_libsvm_model(run.model, arguments.save_model, calibration))
    if arguments.figure is not None:
        figure.save_figure(arguments.figure, run, is_framed=inputs.source is None)
    if inputs.cases is not None:
        write_atomically(arguments.output, predictions_csv(run.model, inputs.cases, calibration))
    notes += advice_on(run, arguments, inputs.source)
    # Notes are printed last, so that an error above is the only message on standard error.
    for note in filter(None, notes):
        console.print_message(note)
    console.show(as_json(results) if arguments.json else as_text(run, results))
    return 0


def _check_outputs(arguments: argparse.Namespace, inputs: Inputs) -> None:
    """Reject an output that is also an input or another output, before anything is written."""
    flags = {
        "--save-model": arguments.save_model,
        "the range file of --save-model": arguments.save_model
        and range_file_for(arguments.save_model),
        "--figure": arguments.figure,
        "--output": arguments.output,
    }
    named = {flag: path for flag, path in flags.items() if path is not None}
    for (flag, path), (other_flag, other_path) in combinations(named.items(), 2):
        if os.path.realpath(path) == os.path.realpath(other_path):
            raise InputError(
                f"{flag} and {other_flag} name the same file. Give them different names."
            )
    data_file = data_file_of(inputs.scene)
    read = arguments.file, arguments.test, arguments.predict, data_file.path if data_file else None
    for output in named.values():
        refuse_to_overwrite(output, filter(None, read))


def _trained(arguments: argparse.Namespace, inputs: Inputs, notes: list[str]) -> TrainedRun:
    scene, validation_results = inputs.scene, dict[str, Any]()
    if arguments.cv is not None or arguments.tune:
        scene = replace(scene, validation=validation_for(arguments.cv, scene.options))
    if arguments.tune or inputs.undone_tuning:
        only = None if arguments.tune or not inputs.undone_tuning else inputs.undone_tuning.names
        scene, validation_results["tuned"], note = tuned(scene, only)
        notes.append(note)
    if arguments.cv is not None:
        estimated, note = validated(scene)
        validation_results |= estimated
        notes.append(note)
    elif arguments.tune and inputs.test is None:
        notes.append("To estimate the error on new cases, add --cv 5 or --holdout 0.3.")
    model = TrainedModel.of(scene, run_to_end(train(scene.data, scene.options)))
    skipped = inputs.source.dataset.skipped if inputs.source else 0
    return TrainedRun(arguments.file.name, scene, model, skipped, inputs.test, validation_results)
