"""Run `svmstudio fit`, which trains on a file, reports, and saves the requested outputs."""

import argparse
from dataclasses import replace

from svmstudio.app.cli import console
from svmstudio.app.cli.advice import advice_on
from svmstudio.app.cli.fit_text import as_json, as_text
from svmstudio.app.cli.inputs import Inputs, inputs_of, notes_on
from svmstudio.app.cli.outputs import check_outputs, check_pdf
from svmstudio.app.cli.progress_bar import with_progress_bar
from svmstudio.app.cli.results import TrainedRun, results_of
from svmstudio.app.cli.split_flags import no_labels_error, validates, with_test_share
from svmstudio.app.cli.tuning import tuned
from svmstudio.base import InputError, run_to_end
from svmstudio.data.columns.cases import cases_for_scene
from svmstudio.data.columns.other_tables import read_cases
from svmstudio.data.columns.source import data_file_of
from svmstudio.data.writers.atomic import refuse_workbook_name, write_atomically
from svmstudio.data.writers.libsvm_model import save_libsvm_model
from svmstudio.data.writers.predictions import check_predicts, predictions_csv
from svmstudio.data.writers.range_file import range_file_for
from svmstudio.data.writers.trained import TrainedModel, check_converged
from svmstudio.scene.document.settings import Validation
from svmstudio.scene.validation.estimate import leave_one_out_remark
from svmstudio.scene.validation.nested import honest_estimate_of
from svmstudio.svm.machines.first_fit import train_now
from svmstudio.svm.machines.probability import calibrate, check_has_classes
from svmstudio.workbench.words.verdicts import used_tests_warning


def run_fit(arguments: argparse.Namespace) -> int:
    arguments = with_test_share(arguments)
    _check_flags(arguments)
    inputs = inputs_of(arguments)
    outputs = {
        "--save-model": arguments.save_model,
        "the range file of --save-model": arguments.save_model
        and range_file_for(arguments.save_model),
        "--figure": arguments.figure,
        "--output": arguments.output,
        "--report": arguments.report,
    }
    check_outputs(outputs, arguments, inputs.scene)
    notes, cases = list(inputs.notes), None
    if arguments.predict is not None:
        table = read_cases(arguments.predict, data_file_of(inputs.scene), arguments.encoding)
        cases = cases_for_scene(table, inputs.scene, arguments.fill_missing)
        notes += notes_on(table, cases.notes)
        check_predicts(inputs.scene.task)
    if arguments.probability:
        check_has_classes(inputs.scene.options)
    if arguments.figure is not None:
        from svmstudio.app.cli import figure

        figure.check_figure(arguments.figure)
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
    if cases is not None:
        write_atomically(arguments.output, predictions_csv(run.model, cases, calibration))
    if arguments.report is not None:
        from svmstudio.app.cli.pdfs import save_report

        save_report(arguments, run.scene, run.fitted, run.estimate, is_framed=inputs.source is None)
    notes += advice_on(run, arguments, inputs.source)
    # Notes are printed last, so that an error above is the only message on standard error.
    for note in filter(None, notes):
        console.print_message(note)
    console.show(as_json(results) if arguments.json else as_text(run, results))
    return 0


def _check_flags(arguments: argparse.Namespace) -> None:
    check_pdf(arguments.report, "report")
    if arguments.predict is not None and arguments.output is None:
        raise InputError("--predict needs a file for its results. Add --output OUT.csv.")
    if arguments.output is not None:
        refuse_workbook_name(arguments.output)
    if arguments.predict is None and arguments.output is not None:
        raise InputError("--output works only with --predict. Add --predict NEW, or leave it out.")
    if arguments.probability and arguments.predict is None and arguments.save_model is None:
        raise InputError(
            "--probability works only with --predict or --save-model. Add one of them, or leave "
            "--probability out."
        )


def _trained(arguments: argparse.Namespace, inputs: Inputs, notes: list[str]) -> TrainedRun:
    scene, tuned_values, estimate = inputs.scene, None, None
    if arguments.tune and not scene.tunable:
        raise no_labels_error(scene, "--tune")
    if arguments.tune and not validates(arguments):
        scene = replace(
            scene, validation=Validation(share=scene.validation.share, seed=scene.validation.seed)
        )
    if arguments.tune or inputs.undone_tuning:
        only = None if arguments.tune or not inputs.undone_tuning else inputs.undone_tuning.names
        scene, tuned_values, note = tuned(scene, only)
        notes.append(note)
    if validates(arguments):
        estimate = with_progress_bar("Validating", honest_estimate_of(scene))
        notes.append(leave_one_out_remark(scene, estimate.error))
    elif arguments.tune and scene.tests is None:
        notes.append("To estimate the error on new cases, add --cv 5 or --holdout 0.3.")
    notes.append(used_tests_warning(scene))
    model = TrainedModel.of(scene, train_now(scene.data, scene.options))
    return TrainedRun(arguments.file.name, scene, model, inputs.skipped, estimate, tuned_values)
