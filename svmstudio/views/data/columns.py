"""The view in which a file's label and features are chosen. Each choice applies at once."""

from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtWidgets import QWidget

from svmstudio.base import count
from svmstudio.data.columns import choice_edits
from svmstudio.data.columns.choice import Choice, numeric_features
from svmstudio.data.columns.choice_edits import Columns
from svmstudio.data.columns.source import Source, source_of
from svmstudio.scene.solved.sampling import sample_note, sample_rows
from svmstudio.svm.machines.options import Task
from svmstudio.views import examples
from svmstudio.views.data.column_controls import column_options, feature_list
from svmstudio.views.data.column_pairs import MAX_COLUMNS, pairs_chart
from svmstudio.views.data.label_question import label_question
from svmstudio.workbench.charts.chart_view import ChartView
from svmstudio.workbench.charts.view import ChartContext, Finding, Pointer, Section
from svmstudio.workbench.commands import columns
from svmstudio.workbench.drawing.legend import class_keys
from svmstudio.workbench.drawing.plots import Plot
from svmstudio.workbench.session.job_manager import JobResult
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.session.state import Occasion
from svmstudio.workbench.widgets.bindings import shown_when
from svmstudio.workbench.widgets.chooser import Chooser
from svmstudio.workbench.widgets.controls import live_label, switch
from svmstudio.workbench.widgets.layouts import column, label, scrolling

_CANDIDATE_COLUMNS, _PLOTTED_ROWS = 60, 400


def _draw_pairs(context: ChartContext, source: Source) -> Plot:
    in_use = Columns.of(context.session.scene)
    assert in_use is not None
    table, choice = source.table, in_use.choice
    target = [choice.label] if choice.task == Task.REGRESS and choice.label is not None else []
    used = [*in_use.features[: MAX_COLUMNS - len(target)], *target]
    others = [
        k
        for k, c in enumerate(table.columns[:_CANDIDATE_COLUMNS])
        if c.numeric and not c.is_id and k != choice.label
    ]
    shown = sorted(
        [k for k in dict.fromkeys(used + others) if table.columns[k].numeric][:MAX_COLUMNS]
    )
    if len(shown) < 2:
        return Plot.from_message("The file has fewer than two numeric columns to plot.")
    rows = sample_rows(len(table), _PLOTTED_ROWS)
    class_indices = np.zeros(len(table), np.int64)[rows]
    if choice.task == Task.CLASSIFY and choice.label is not None:
        cells = [table.cell(k, choice.label) for k in rows.tolist()]
        # A renamed class keeps its place, and a removed one is drawn in grey.
        scene = context.session.scene
        classes = scene.classes if source.removed_classes(scene) else source.dataset.data.classes
        class_indices = np.array(
            [
                classes.index(cell) if cell in classes else len(context.theme.classes)
                for cell in cells
            ]
        )
    plotted = {k: (table.columns[k].name, table.columns[k].numbers[rows]) for k in shown}
    plot = pairs_chart(
        plotted,
        class_indices,
        set(used) if len(in_use.features) <= in_use.plane_size else set(),
        max(5, context.size[0] // context.theme.px(8) // len(shown)),
        context.theme,
    )
    plot.legend[:0] = class_keys(context.session.scene, context.theme)
    return replace(plot, caption=sample_note(len(rows), len(table)).strip())


def _pick_pair(session: Session, pointer: Pointer) -> None:
    def change(used: Columns) -> Choice:
        x_column, y_column = pointer.target
        if used.choice.task != Task.REGRESS:
            return choice_edits.with_features(used, [x_column, y_column])
        if y_column != used.choice.label:
            used = Columns(used.table, replace(used.choice, label=y_column, ranks=()))
        return choice_edits.with_features(used, [x_column])

    if pointer.target and pointer.delta.isNull():
        columns.change_features(session, change)


def _axis_choosers(session: Session) -> QWidget:
    def fits_plot() -> bool:
        used = Columns.of(session.scene)
        return used is not None and len(used.features) == used.plane_size and not session.scene.wide

    def axis_chooser(axis: int, name: str) -> QWidget:
        def current() -> int | None:
            used = Columns.of(session.scene)
            return used.features[axis] if used and axis < len(used.features) else None

        def choose(index: int) -> None:
            columns.change_features(session, lambda used: choice_edits.with_axis(used, axis, index))

        tip = f"Choose the column for the {name.lower()}."
        chooser = Chooser(session, name, tip, partial(column_options, session), current, choose)
        return column(label(name, "hint"), chooser, spacing=1)

    vertical = shown_when(
        session, axis_chooser(1, "Vertical axis"), lambda: session.scene.task != Task.REGRESS
    )
    return shown_when(
        session, column(axis_chooser(0, "Horizontal axis"), vertical, spacing=2), fits_plot
    )


def _switches(session: Session) -> QWidget:
    def can_project() -> bool:
        used = Columns.of(session.scene)
        if used is None or used.choice.task == Task.REGRESS:
            return False
        return len(numeric_features(used.table, used.choice.label)) > 2

    def set_filling(on: bool) -> None:
        columns.change_features(session, lambda used: replace(used.choice, fill_missing=on))

    fill = switch(
        session, "Fill gaps with the mean", "Keep the rows that lack a feature.",
        lambda: bool((used := Columns.of(session.scene)) and used.choice.fill_missing), set_filling,
    )  # fmt: skip
    principal = switch(
        session, "Principal components",
        "Replace the ticked features by the two directions in which they vary most.",
        lambda: bool((used := Columns.of(session.scene)) and used.choice.components),
        lambda on: columns.change_features(session, partial(choice_edits.with_components, on=on)),
    )  # fmt: skip
    return column(fill, shown_when(session, principal, can_project), spacing=4)


def _find(session: Session, source: Source) -> Finding:
    used, table = Columns.of(session.scene), source.table
    n_features = len(used.features) if used else 0
    return Finding(
        f"The file has {count(len(table), 'row')}, and the model uses {count(n_features, 'column')}"
    )


_PAIRS = Section(
    name="columns",
    title="Pairs of columns",
    question="Which two columns separate the classes?",
    find=_find,
    caption="Each cell plots two columns, and a click trains the model on that pair alone.",
    applies=source_of,
    work=lambda session: JobResult(source_of(session.scene), done=True),
    draw=_draw_pairs,
    press=_pick_pair,
)


def columns_pane(session: Session) -> QWidget:
    def notes() -> str:
        source = source_of(session.scene)
        return " ".join(source.dataset.notes) if source else ""

    pairs = ChartView(session, _PAIRS)
    pairs.setMinimumHeight(session.theme.px(340))
    content = column(
        label_question(session),
        label("WHICH FEATURES SHOULD IT LEARN FROM?", "heading", wrap=True),
        feature_list(session),
        _axis_choosers(session),
        _switches(session),
        live_label(session, notes, "hint"),
        (pairs, 5),
        spacing=4,
        margins=(0, 0, 4, 0),
    )
    return scrolling(content, "sheet")


COLUMNS = Section(
    name="columns",
    title="Columns",
    question="Which of the file's columns does the model use?",
    keywords="choose features label target sheet missing gaps data",
    lesson="real-data",
    applies=source_of,
    example=examples.PENGUINS,
    reveals_answer=False,
    opens_on=Occasion.LABEL_IN_DOUBT,
    work=_PAIRS.work,
    find=_find,
    body=columns_pane,
)
