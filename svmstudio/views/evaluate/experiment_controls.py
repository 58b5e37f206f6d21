"""The controls that say what an experiment varies, how it is judged, and what the report keeps."""

from dataclasses import replace
from enum import Enum, auto
from functools import partial
from html import escape
from itertools import starmap
from typing import Any, assert_never

from PySide6.QtWidgets import QGridLayout, QWidget

from svmstudio.base import percent, shortened
from svmstudio.base.settings import Setting
from svmstudio.data.samples.draws import can_draw_again, repeats_differ
from svmstudio.scene.document.experiment import ROWS, ExperimentTable, Judge, Varied
from svmstudio.scene.validation.varying import symbol_of, typed_text
from svmstudio.views.evaluate import experiment_commands as commands
from svmstudio.views.evaluate.maths.experiment_plans import offered_names, plan_of
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.widgets.bindings import bind, enabled_when, setting_link, shown_when
from svmstudio.workbench.widgets.chooser import Chooser
from svmstudio.workbench.widgets.controls import Option, icon_button, switch
from svmstudio.workbench.widgets.entry import Entry
from svmstudio.workbench.widgets.forms import as_form
from svmstudio.workbench.widgets.layouts import column, label, row, set_accessible_text
from svmstudio.workbench.words.phrases import joined

ALL_COLUMNS = Setting(False)
_FOLD_COUNTS, _REPEAT_COUNTS = (2, 3, 5, 10, 20), (1, 5, 10, 20, 50, 100, 200, 500, 1000)
_VALUES_TIP = (
    "Type the values, such as 0.1, 1, 10. Dots fill a range, as in 10^-6..10^6 or 2^-5, 2^-3, ..., "
    "2^15."
)


def _varied_widgets(session: Session, index: int) -> tuple[QWidget, QWidget]:
    def varied() -> Varied | None:
        return next(iter(plan_of(session.scene).varied[index:]), None)

    def options() -> list[Option]:
        own = plan_of(session.scene).names[index : index + 1]
        names = dict.fromkeys([*offered_names(session.scene), *own])
        return [Option(name, "rows" if name == ROWS else symbol_of(name)) for name in names]

    def text() -> str:
        return ", ".join(map(typed_text, each.values)) if (each := varied()) else ""

    which = "second setting" if index else "setting"
    chooser = Chooser(
        session,
        f"The {which} to vary",
        "Choose a setting, or the number of training rows.",
        options,
        lambda: (each := varied()) and each.name,
        partial(commands.vary, session, index),
    )
    bind(
        session,
        chooser,
        lambda: chooser.setMinimumContentsLength(min(max(len(chooser.currentText()), 1), 6)),
    )
    write = partial(commands.type_values, session, index)
    entry = Entry(session, text, write, keep_rejected_text=True, max_length=20_000)
    set_accessible_text(entry, f"Values of the {which}", _VALUES_TIP)
    return chooser, entry


def _judge_chooser(session: Session) -> QWidget:
    def options() -> list[Option]:
        scene, plan = session.scene, plan_of(session.scene)
        counts = sorted({*_FOLD_COUNTS, plan.folds, scene.validation.folds})
        split = f"a split of {percent(scene.validation.share)}"
        has_split = not scene.held_out or plan.judge == Judge.SPLIT
        offered = [
            (Judge.LEAVE_ONE_OUT, "leave-one-out", True),
            (Judge.GIVEN_FOLDS, "the given folds", scene.given_folds is not None),
            (Judge.SPLIT, split, has_split),
            (Judge.TESTS, "the test points", scene.tests is not None),
            (Judge.NOTHING, "nothing", True),
        ]
        return [
            *(Option((Judge.FOLDS, folds), f"{folds} folds") for folds in counts),
            *(Option((judge, None), text) for judge, text, is_offered in offered if is_offered),
        ]

    def current() -> tuple[Judge, int | None]:
        plan = plan_of(session.scene)
        return plan.judge, plan.folds if plan.judge == Judge.FOLDS else None

    tip = "Choose the points on which the settings are compared."
    return Chooser(
        session, "Judge by", tip, options, current, lambda value: commands.judge_by(session, *value)
    )


def _repeats_chooser(session: Session) -> QWidget:
    def options() -> list[Option]:
        noun = "samples" if can_draw_again(session.scene) else "reshuffles"
        counts = sorted({*_REPEAT_COUNTS, plan_of(session.scene).repeats})
        return [Option(n, f"{n:,} {noun}" if n > 1 else "once") for n in counts]

    def choose(repeats: int) -> None:
        commands.change(session, partial(replace, repeats=repeats))

    tip = "Repeat it all on other random splits or, for a generated sample, on fresh points."
    chooser = Chooser(
        session, "Repeats", tip, options, lambda: plan_of(session.scene).repeats, choose
    )
    return enabled_when(
        session, chooser, lambda: repeats_differ(session.scene, plan_of(session.scene))
    )


class _Use(Enum):
    """What can be done with the table."""

    COPY = auto()
    KEEP = auto()
    SAVE = auto()
    DROP = auto()


def _use_chooser(session: Session) -> QWidget:
    def options() -> list[Option]:
        return [
            *(Option((_Use.COPY, name), f"Copy as {name}") for name in commands.FORMATS),
            Option((_Use.KEEP, None), "Keep this table for the report"),
            Option((_Use.SAVE, None), "Save a report…"),
            *starmap(dropping, enumerate(session.scene.kept_tables)),
        ]

    def dropping(index: int, table: ExperimentTable) -> Option:
        names = joined(list(map(symbol_of, table.experiment.names)))
        data = shortened(table.subject.split(",")[0], 24)
        text = f"Remove kept table {index + 1}, of {names}, on {data}"
        return Option((_Use.DROP, index), text, f"<p>{escape(table.subject)}</p>")

    def use(value: tuple[_Use, Any]) -> None:
        match value[0]:
            case _Use.COPY:
                commands.copy_table(session, value[1])
            case _Use.KEEP:
                commands.keep_table(session)
            case _Use.SAVE:
                session.pdf_requested.emit(None)
            case _Use.DROP:
                commands.drop_table(session, value[1])
            case unknown:
                assert_never(unknown)

    tip = "Copy every column of the table, or put it in the report."
    chooser = Chooser(session, "Copy or report", tip, options, lambda: None, use)
    chooser.setPlaceholderText("Copy or report")
    return chooser


def _table_buttons(session: Session) -> QWidget:
    tip = "Also show the counts of errors, their spread, ‖w‖, Σα and the objective."
    more = switch(session, "More columns", tip, *setting_link(session, ALL_COLUMNS))
    return row((more, 1), (_use_chooser(session), 1))


def experiment_controls(session: Session) -> QWidget:
    def has_second() -> bool:
        return len(plan_of(session.scene).varied) > 1

    toggle = partial(commands.toggle_second_setting, session)
    add = icon_button(
        session,
        "add",
        "Vary a second setting",
        "Try every pair of values of two settings.",
        toggle,
        size=14,
    )
    remove = icon_button(
        session, "close", "Vary only one setting", "Remove this setting.", toggle, size=14
    )
    widget = QWidget()
    grid = QGridLayout(widget)
    grid.setContentsMargins(0, 0, 0, 0)
    grid.setSpacing(4)
    grid.setColumnStretch(2, 1)
    for position, cell in enumerate((label("Vary", "name"), *_varied_widgets(session, 0))):
        grid.addWidget(cell, 0, position)
    grid.addWidget(enabled_when(session, add, lambda: not has_second()), 0, 3)
    for position, cell in enumerate((label("and", "name"), *_varied_widgets(session, 1), remove)):
        grid.addWidget(shown_when(session, cell, has_second), 1, position)
    judge = row(
        label("Judge by", "name"),
        (_judge_chooser(session), 1),
        (_repeats_chooser(session), 1),
        spacing=4,
    )
    return as_form(column(widget, judge, _table_buttons(session), spacing=4))
