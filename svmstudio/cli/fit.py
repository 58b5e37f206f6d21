"""Runs `svmstudio fit`, which trains on a file, reports, and saves the requested outputs."""

import argparse
import os
from dataclasses import replace
from typing import Any

from svmstudio.cli import console
from svmstudio.cli.inputs import Inputs, inputs_of
from svmstudio.cli.report import as_json, as_text
from svmstudio.cli.results import TrainedRun, results_of
from svmstudio.cli.validation import tuned, validated, validation_for
from svmstudio.errors import InputError
from svmstudio.formats.writers.inputs import refuse_to_overwrite
from svmstudio.formats.writers.libsvm_model import range_file_for, save_libsvm_model
from svmstudio.formats.writers.trained import TrainedModel
from svmstudio.machines.scaling import Scaling
from svmstudio.machines.training import train
from svmstudio.slices import run_to_end
from svmstudio.tuning.splits import CvSetup


def run_fit(arguments: argparse.Namespace) -> int:
    inputs = inputs_of(arguments)
    _check_outputs(arguments, inputs)
    if arguments.figure is not None:
        from svmstudio.cli import figure

        figure.check_figure(arguments.figure, inputs)
    run = _train_from_inputs(arguments, inputs)
    results, notes, dataset = results_of(run), list(run.notes), run.dataset
    if arguments.save_model is not None:
        points, label = dataset.data.points, dataset.label or ""
        model = TrainedModel(run.fitted, points, run.scaling, dataset.features, label)
        notes.append(save_libsvm_model(model, arguments.save_model))
    if arguments.figure is not None:
        figure.save_figure(arguments.figure, run, inputs.scene)
    # Notes are printed last, so that an error above is the only message on standard error.
    for note in filter(None, notes):
        console.print_message(note)
    console.show(as_json(results) if arguments.json else as_text(run, results))
    return 0


def _check_outputs(arguments: argparse.Namespace, inputs: Inputs) -> None:
    """Reject an output that is also an input or another output, before anything is written."""
    outputs = [path for path in (arguments.save_model, arguments.figure) if path is not None]
    if len({os.path.realpath(path) for path in outputs}) < len(outputs):
        raise InputError("--save-model and --figure name the same file. Give them different names.")
    scaled = inputs.scaling != Scaling.identity(len(inputs.dataset.features))
    if arguments.save_model is not None and scaled:
        outputs.append(range_file_for(arguments.save_model))
    for output in outputs:
        refuse_to_overwrite(output, filter(None, (arguments.file, arguments.test)))


def _train_from_inputs(arguments: argparse.Namespace, inputs: Inputs) -> TrainedRun:
    data, options, notes = inputs.dataset.data, inputs.options, list(inputs.dataset.notes)
    if inputs.test is not None:
        notes += [f"{arguments.test.name}: {note}" for note in inputs.test.notes]
    cv_results: dict[str, Any] = {}
    if arguments.cv is not None or arguments.tune:
        cv_setup = CvSetup(
            data, validation_for(arguments.cv, options), arguments.scale == "standard"
        )
        if scene := inputs.scene:
            weights = scene.axis_weights[: data.points.shape[1]]
            cv_setup = CvSetup(data, cv_setup.validation, scene.scaling is not None, weights)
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
