"""Change the experiment, choose one of its rows, and copy or keep its table."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtGui import QGuiApplication

from svmstudio.base import InputError, count
from svmstudio.data.writers import experiment_tables
from svmstudio.scene.document.experiment import (
    MAX_KEPT_TABLES,
    Experiment,
    ExperimentTable,
    Judge,
    Varied,
)
from svmstudio.scene.document.scene import Scene
from svmstudio.scene.document.settings import Validation
from svmstudio.scene.validation.varying import setting_text, typed_values, with_experiment, with_row
from svmstudio.views.evaluate import tuning
from svmstudio.views.evaluate.experiment_job import finished_table, present_table
from svmstudio.views.evaluate.maths.experiment_plans import (
    kept_form,
    notation_of_sigma,
    offered_names,
    plan_of,
    row_on_plot,
    suggested,
)
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.words.verdicts import used_tests_warning

FORMATS: dict[str, Callable[[ExperimentTable], str]] = {
    "CSV": experiment_tables.as_csv,
    "Markdown": experiment_tables.as_markdown,
    "LaTeX": experiment_tables.as_latex,
}


def change(session: Session, edit: Callable[[Experiment], Experiment]) -> bool:
    return session.edit(
        "Change the experiment", lambda scene: with_experiment(scene, edit(plan_of(scene)))
    )


def _with_varied(experiment: Experiment, index: int, varied: Varied) -> Experiment:
    others = experiment.varied
    return replace(experiment, varied=(*others[:index], varied, *others[index + 1 :]))


def vary(session: Session, index: int, name: str) -> None:
    if plan_of(session.scene).names[index : index + 1] != (name,):
        change(session, lambda plan: _with_varied(plan, index, suggested(session.scene, name)))


def type_values(session: Session, index: int, text: str) -> bool:
    def edit(plan: Experiment) -> Experiment:
        name, notation = plan.varied[index].name, notation_of_sigma(session.scene)
        return _with_varied(plan, index, Varied(name, typed_values(name, text), notation))

    return index < len(plan_of(session.scene).varied) and change(session, edit)


def toggle_second_setting(session: Session) -> None:
    plan = plan_of(session.scene)
    if len(plan.varied) > 1:
        change(session, lambda _: replace(plan, varied=plan.varied[:1]))
    else:
        taken = {"gamma", "sigma"} if plan.options == ("gamma",) else set(plan.names)
        vary(session, 1, next(name for name in offered_names(session.scene) if name not in taken))


def judge_by(session: Session, judge: Judge, folds: int | None = None) -> None:
    """Choose the judge. If there are no test points, a split sets some aside."""

    def edit(scene: Scene) -> Scene:
        plan = replace(plan_of(scene), judge=judge, folds=folds or plan_of(scene).folds)
        if judge == Judge.FOLDS:  # The other views, and the report, then use the same folds.
            scene = tuning.with_validation(scene, method=Validation.method, folds=plan.folds)
        if judge == Judge.SPLIT and scene.tests is None:
            scene = tuning.with_share(session, scene, scene.validation.share)
            plan = replace(plan, judge=Judge.TESTS)
        return with_experiment(scene, plan)

    session.edit("Change the experiment", edit)


def choose_row(session: Session, row: int) -> None:
    table = present_table(session)
    if table is None:
        return

    def edit(scene: Scene) -> Scene:
        return with_row(replace(scene, experiment=table.experiment), table, row)

    if session.edit("Choose a setting", edit):
        name = setting_text(table.experiment, table.experiment.settings[row])
        text = f"The plot shows the model with {name}."
        if row_on_plot(session.scene) is None:
            text = "That model was trained on a fresh sample, which has more points than the plot."
        session.show_status(f"{text} {used_tests_warning(session.scene)}".strip())


def copy_table(session: Session, form: str) -> None:
    if (table := present_table(session)) is None:
        session.show_status("There is no table to copy yet.", warning=True)
        return
    QGuiApplication.clipboard().setText(FORMATS[form](table))
    state = "" if table.progress == 1 else " It is unfinished."
    session.show_status(
        f"Copied the table as {form}, with every column.{state}", warning=bool(state)
    )


def keep_table(session: Session) -> None:
    """Keep the table for the report, so that another experiment can be run."""
    if (table := finished_table(session)) is None:
        session.show_status("The experiment has not finished, so it was not kept.", warning=True)
        return

    def edit(scene: Scene) -> Scene:
        kept = kept_form(scene, table)
        others = tuple(each for each in scene.kept_tables if not each.repeats(kept))
        if len(others) >= MAX_KEPT_TABLES:
            raise InputError(f"A report holds at most {MAX_KEPT_TABLES} tables. Remove one first.")
        return replace(scene, kept_tables=(*others, kept), experiment=table.experiment)

    if session.edit("Keep the table", edit):
        tables = count(len(session.scene.kept_tables), "table")
        session.show_status(
            f"The report now keeps {tables}, beside whichever experiment is open when you save it."
        )


def drop_table(session: Session, index: int) -> None:
    def edit(scene: Scene) -> Scene:
        return replace(
            scene, kept_tables=scene.kept_tables[:index] + scene.kept_tables[index + 1 :]
        )

    session.edit("Remove a table from the report", edit)
