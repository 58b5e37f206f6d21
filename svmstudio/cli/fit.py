"""Runs `svmstudio fit`, which trains on a file, reports, and saves the requested outputs."""

import argparse
import os
from dataclasses import replace
from itertools import combinations
from typing import Any

from svmstudio.cli import console
from svmstudio.cli.advice import advice_on
from svmstudio.cli.inputs import Inputs, inputs_of
from svmstudio.cli.report import as_json, as_text
from svmstudio.cli.results import TrainedRun, results_of
from svmstudio.cli.validation import tuned, validated, validation_for
from svmstudio.errors import InputError
from svmstudio.formats.writers.atomic import write_atomically
from svmstudio.formats.writers.inputs import refuse_to_overwrite
from svmstudio.formats.writers.libsvm_model import range_file_for, save_libsvm_model
from svmstudio.formats.writers.predictions import check_predicts, predictions_csv
from svmstudio.formats.writers.trained import TrainedModel
from svmstudio.machines.probability import calibrate, check_has_classes
from svmstudio.machines.training import train
from svmstudio.slices import run_to_end
from svmstudio.tuning.scene_splits import cv_setup_of
from svmstudio.tuning.splits import CvSetup


def run_fit(arguments: argparse.Namespace) -> int:
    inputs = inputs_of(arguments)
    _check_outputs(arguments, inputs)
    if arguments.predict is not None:
        check_predicts(inputs.options.task)
    if arguments.probability:
        check_has_classes(inputs.options)
    if arguments.figure is not None:
        from svmstudio.cli import figure

        figure.check_figure(arguments.figure)
    run = _train_from_inputs(arguments, inputs)
    results, notes, dataset = results_of(run), list(run.notes), run.dataset
    points, label = dataset.data.points, dataset.label or ""
    model = TrainedModel(run.fitted, points, run.scaling, dataset.features, label)
    if inputs.scene:
        model = TrainedModel.of(inputs.scene, run.fitted)
    if arguments.save_model is not None:
        notes.append(save_libsvm_model(model, arguments.save_model))
    if arguments.figure is not None:
        figure.save_figure(arguments.figure, run, inputs.scene)
    if inputs.cases is not None:
        calibration = run_to_end(calibrate(run.fitted)) if arguments.probability else None
        content = predictions_csv(model, inputs.cases, calibration)
        write_atomically(arguments.output, content)
        notes += [f"{arguments.predict.name}: {note}" for note in inputs.cases.notes]
    notes += advice_on(run, arguments, inputs.scene is not None)
    # Notes are printed last, so that an error above is the only message on standard error.
    for note in filter(None, notes):
        console.print_message(note)
    console.show(as_json(results) if arguments.json else as_text(run, results))
    return 0


def _check_outputs(arguments: argparse.Namespace, inputs: Inputs) -> None:
    """Reject an output that is also an input or another output, before anything is written."""
    flags = {
        "--save-model": arguments.save_model,
        "--figure": arguments.figure,
        "--output": arguments.output,
    }
    named = {flag: path for flag, path in flags.items() if path is not None}
    for (flag, path), (other_flag, other_path) in combinations(named.items(), 2):
        if os.path.realpath(path) == os.path.realpath(other_path):
            raise InputError(
                f"{flag} and {other_flag} name the same file. Give them different names."
            )
    outputs = list(named.values())
    scaled = not inputs.scaling.is_identity
    if arguments.save_model is not None and scaled:
        outputs.append(range_file_for(arguments.save_model))
    for output in outputs:
        refuse_to_overwrite(
            output, filter(None, (arguments.file, arguments.test, arguments.predict))
        )


def _train_from_inputs(arguments: argparse.Namespace, inputs: Inputs) -> TrainedRun:
    data, options, notes = inputs.dataset.data, inputs.options, list(inputs.dataset.notes)
    if inputs.test is not None and arguments.test is not None:
        notes += [f"{arguments.test.name}: {note}" for note in inputs.test.notes]
    cv_results: dict[str, Any] = {}
    if arguments.cv is not None or arguments.tune:
        cv_setup = CvSetup(
            data, validation_for(arguments.cv, options), arguments.scale == "standard"
        )
        if scene := inputs.scene:
            cv_setup = replace(cv_setup_of(scene), validation=cv_setup.validation)
        if arguments.tune:
            options, cv_results["tuned"], note = tuned(cv_setup, options)
            notes.append(note)
        if arguments.cv is not None:
            cv_results |= validated(cv_setup, options)
    fitted = run_to_end(train(replace(data, points=inputs.scaling(data.points)), options))
    if not fitted.converged:
        notes.append(fitted.why_unconverged())
    name = arguments.file.name
    return TrainedRun(
        name, inputs.dataset, inputs.scaling, fitted, inputs.test, tuple(notes), cv_results
    )
