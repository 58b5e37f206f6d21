"""Save the lab report, or a worked solution, from the window."""

from collections.abc import Generator
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from svmstudio.app.exports.painting_jobs import painted, save_in_background
from svmstudio.app.exports.report import (
    LabReport,
    completed,
    for_report,
    reads_scene,
    report_pdf,
    viewport_of,
)
from svmstudio.app.exports.worked_pdf import formulas_of, worked_pdf
from svmstudio.base import InputError, count
from svmstudio.course.rules.locks import locked_message
from svmstudio.data.samples.experiments import judging_weight, variants_in_window
from svmstudio.data.writers.commands import SCENE_NAME, command_text, fit_words, hides_tuning
from svmstudio.scene.document.experiment import ExperimentTable
from svmstudio.scene.document.scene import Scene
from svmstudio.svm.exact.page import Page
from svmstudio.views.evaluate.experiment_job import finished_table, table_of
from svmstudio.views.evaluate.experiments import EXPERIMENTS
from svmstudio.views.evaluate.kernel_contest import tuned_kernels
from svmstudio.views.evaluate.maths.experiment_plans import kept_form, plan_of
from svmstudio.views.table import shown_section
from svmstudio.workbench.drawing.typesetting import typeset_all
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.widgets.file_dialogs import ask_to_save
from svmstudio.workbench.widgets.question_dialog import ask_question


def ask_for_pdf(session: Session, parent: QWidget, page: Page | None) -> None:
    """Ask where to save the page or, without one, the lab report."""
    scene = session.scene
    if page is not None:
        save = partial(_save_worked, session, scene, page)
        ask_to_save(session, parent, "Save the worked solution", "pdf", save, "worked solution")
    elif not len(scene.points):
        session.show_status("There is no model to report on. Add some points.", warning=True)
    elif not scene.show.answer:
        session.show_status("The answer is hidden, and a report would show it.", warning=True)
    elif session.state.has_lock("tuning"):  # A report runs the scene's experiment.
        session.show_status(locked_message("tuning"), warning=True)
    else:
        _ask_for_report(session, parent)


def _ask_for_report(session: Session, parent: QWidget) -> None:
    scene = session.scene
    own = tuple(table for table in scene.kept_tables if not table.is_of_other_data(scene.title))

    def ask(tables: tuple[ExperimentTable, ...]) -> None:
        name, save = f"{Path(scene.title).stem} report", partial(_save_report, session, tables)
        ask_to_save(session, parent, "Save a report", "pdf", save, name)

    if not (n_others := len(scene.kept_tables) - len(own)):
        ask(own)
        return
    detail = f"You kept {count(n_others, 'table')} from other data."
    if scene.notes.strip():
        detail += " Your notes go into the report either way, so check them under File ▸ Notes."
    answers = {"Only this data": partial(ask, own), "Every table": partial(ask, scene.kept_tables)}
    ask_question(parent, "Which tables should the report hold?", detail, answers)


def _save_worked(session: Session, scene: Scene, page: Page, path: Path) -> None:
    def work() -> Generator[object, None, bytes]:
        drawings = yield from typeset_all(formulas_of(page))
        return (yield from painted(partial(worked_pdf, scene, page, drawings), progress=1))

    save_in_background(session, "Writing the solution", work, path)


def _save_report(session: Session, kept_tables: tuple[ExperimentTable, ...], path: Path) -> None:
    scene, shown = session.scene, for_report(session.scene)
    is_open = shown_section(session) is EXPERIMENTS
    # A plan that has been kept is done with, and would now run on a model that it was not for.
    is_kept = any(table.experiment == scene.experiment for table in scene.kept_tables)
    has_experiment = scene.tunable and (is_open or not (scene.experiment is None or is_kept))
    finished = finished_table(session) if is_open else None
    commands = (command_text(fit_words(scene)),)
    report = LabReport(
        shown,
        kept_tables,
        commands,
        viewport_of(shown),
        hides_tuning=hides_tuning(scene),
        tuned_kernels=tuple(tuned_kernels(session).values()),
    )

    def work() -> Generator[object, None, bytes]:
        nonlocal report
        if has_experiment and (table := finished or (yield from _run_experiment(scene))):
            kept = kept_form(scene, table)
            if not any(map(kept.repeats, report.tables)):
                report = replace(report, tables=(*report.tables, kept))
        whole = yield from completed(report)
        return (yield from painted(partial(report_pdf, whole), progress=1))

    def advice() -> str:
        needs = f"Its commands need this scene, so also save that beside it as {SCENE_NAME}."
        kept = f"It includes {count(len(kept_tables), 'table')} that you kept."
        return " ".join([kept] * bool(kept_tables) + [needs] * reads_scene(report))

    save_in_background(session, "Writing the report", work, path, advice)


def _run_experiment(
    scene: Scene,
) -> Generator[ExperimentTable | None, None, ExperimentTable | None]:
    """Run the scene's experiment, unless it does not suit the present model."""
    experiment = plan_of(scene)
    try:
        variants = variants_in_window(scene, experiment)
    except InputError:
        return None
    return (yield from table_of(scene, experiment, variants, judging_weight(scene, experiment)))
