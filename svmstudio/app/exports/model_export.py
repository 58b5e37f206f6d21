"""Export the finished model and its points for other programs."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from PySide6.QtGui import QGuiApplication

from svmstudio.base import InputError, Sliced, count, in_thread, number, run_to_end
from svmstudio.course.format.known_files import FileRole, KnownFiles
from svmstudio.data.columns.cases import cases_for_scene
from svmstudio.data.columns.other_tables import read_cases
from svmstudio.data.columns.source import data_file_of
from svmstudio.data.writers.atomic import write_atomically
from svmstudio.data.writers.inputs import refuse_to_overwrite
from svmstudio.data.writers.libsvm_model import files_written, save_libsvm_model
from svmstudio.data.writers.libsvm_points import libsvm_points
from svmstudio.data.writers.points_csv import points_csv
from svmstudio.data.writers.predictions import check_predicts, predictions_csv
from svmstudio.data.writers.trained import TrainedModel, check_converged
from svmstudio.scene.document.scene import Scene
from svmstudio.scene.engine.final_frame import solved
from svmstudio.svm.machines.options import Task
from svmstudio.svm.machines.probability import calibrate
from svmstudio.workbench.session.one_off_jobs import run_job
from svmstudio.workbench.session.session import Session

T = TypeVar("T")


def save_csv(trained: TrainedModel, path: Path) -> str:
    write_atomically(path, points_csv(trained))
    if not trained.fitted.converged:
        return f"Saved {path.name}, with the points only. {trained.fitted.why_unconverged()}"
    return f"Saved {path.name}, with the points and their values in the final solution."


def save_libsvm_points(trained: TrainedModel, path: Path) -> str:
    content, note = libsvm_points(trained)
    write_atomically(path, content)
    return f"Saved {path.name}. {note}"


def save_model(files: KnownFiles, scene: Scene, trained: TrainedModel, path: Path) -> str:
    """Save the LIBSVM model, with its probabilities if the scene shows them."""
    check_converged(trained.fitted)
    for written in files_written(trained, path):
        files.check_output(written, FileRole.EXPORT)
    has_probabilities = scene.show.probability and scene.task == Task.CLASSIFY
    calibration = run_to_end(calibrate(trained.fitted)) if has_probabilities else None
    return save_libsvm_model(trained, path, calibration)


def save_result(session: Session, write: Callable[[TrainedModel, Path], str], path: Path) -> None:
    _with_trained(session, lambda trained: write(trained, path), session.show_status, path)


def save_predictions(scene: Scene, source: Path, trained: TrainedModel, path: Path) -> str:
    """Predict each row of the source file, with probabilities if the model has classes."""
    check_predicts(scene.task)
    check_converged(trained.fitted)
    refuse_to_overwrite(path, [source])
    table, fitted = read_cases(source, data_file_of(scene)), trained.fitted
    cases, ids = cases_for_scene(table, scene), [c for c in table.columns if c.is_id]
    calibration = run_to_end(calibrate(fitted)) if scene.task == Task.CLASSIFY else None
    content = predictions_csv(trained, cases, calibration, ids)
    write_atomically(path, content)
    summary = f"Saved {count(len(cases.points), 'prediction')} in {path.name}."
    if threshold := trained.threshold:
        summary += (
            f" They use your threshold f = {number(threshold)}, so a prediction need not be the "
            "more probable class."
        )
    return " ".join([summary, *cases.notes])


def copy_result(session: Session, write: Callable[[TrainedModel], str], message: str) -> None:
    def copy(text: str) -> None:
        QGuiApplication.clipboard().setText(text)
        session.show_status(message)

    _with_trained(session, write, copy)


def _with_trained(
    session: Session,
    convert: Callable[[TrainedModel], T],
    on_done: Callable[[T], None],
    writes: Path | None = None,
) -> None:
    """Train the model in the background, apply `convert` to it, and pass the result to `on_done`.

    The model covers all the classes and is solved to the end, wherever the playback stands.
    """
    scene, shown = session.scene, session.current_frame
    report = shown.report if shown and scene.active_pair is None else None
    # Solving again could end elsewhere, so the model on the screen is used if it is finished.
    is_finished = session.settled

    def work() -> Sliced[T]:
        final = report
        if final is None or not is_finished:
            frame = yield from solved(replace(scene, focus=None), final.solution if final else None)
            if (final := frame.report) is None:
                raise InputError(f"There is no model to export. {frame.error}")
        trained = TrainedModel.of(scene, final.fitted)
        return (yield from in_thread(lambda: convert(trained)))

    run_job(session, work, on_done, writes=writes)
