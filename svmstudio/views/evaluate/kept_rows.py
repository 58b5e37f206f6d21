"""Choose a table's rows: its classes, a condition, the rows to test on, and the folds."""

from collections.abc import Sequence
from functools import lru_cache, partial

from PySide6.QtWidgets import QWidget

from svmstudio.base import count
from svmstudio.base.settings import Setting
from svmstudio.data.columns import reshaping
from svmstudio.data.columns.class_choice import REST, classes_in
from svmstudio.data.columns.shaping import Shaping
from svmstudio.data.columns.source import source_of
from svmstudio.data.tables.table import Column
from svmstudio.scene.document.scene import Scene
from svmstudio.svm.machines.options import Task
from svmstudio.views import examples
from svmstudio.views.data.column_controls import column_options
from svmstudio.views.data.formula_box import Draft, error_label, formula_field
from svmstudio.views.evaluate.split_controls import (
    held_out_share,
    seed_control,
    training_size_control,
)
from svmstudio.views.evaluate.tests_chooser import tests_chooser
from svmstudio.workbench.charts.view import Finding, Section, no_work
from svmstudio.workbench.commands import columns
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.widgets.bindings import shown_when
from svmstudio.workbench.widgets.chooser import Chooser
from svmstudio.workbench.widgets.controls import Option
from svmstudio.workbench.widgets.forms import as_form
from svmstudio.workbench.widgets.layouts import (
    STRETCH,
    column,
    label,
    row,
    scrolling,
    set_accessible_text,
)
from svmstudio.workbench.widgets.tick_list import TickList

_DRAFT = Setting(Draft(), ends_with_data=True)
_MAX_LISTED = 200


@lru_cache(2)
def _classes_of(label: Column) -> list[str]:
    return classes_in(label)[:_MAX_LISTED]


def _all_classes(session: Session) -> list[str]:
    source = source_of(session.scene)
    if source is None or source.choice.label is None or session.scene.task != Task.CLASSIFY:
        return []
    return _classes_of(source.table.columns[source.choice.label])


def _positive_first(names: Sequence[str]) -> tuple[str, ...]:
    """Reverse a pair of classes, since the table lists the positive one last."""
    return tuple(names[::-1] if len(names) == 2 else names)


def _chosen(session: Session) -> tuple[str, ...]:
    """Return the classes in use. Of two, the positive one is first."""
    source = source_of(session.scene)
    if source is None:
        return ()
    removed = source.removed_classes(session.scene)
    if source.choice.classes and not removed:
        return source.choice.classes
    return _positive_first([name for name in source.dataset.data.classes if name not in removed])


def _choose(session: Session, chosen: tuple[str, ...]) -> None:
    if len(chosen) == 1:
        session.show_status("A boundary needs two classes. Tick another first.", warning=True)
        return
    is_usual = chosen == _positive_first(_all_classes(session))
    columns.reshape(session, partial(reshaping.with_classes, classes=() if is_usual else chosen))


def _pair_choosers(session: Session) -> QWidget:
    def pair() -> tuple[str | None, ...]:
        return _chosen(session) if len(_chosen(session)) == 2 else (None, None)

    def positives() -> list[Option]:
        names = _all_classes(session)
        return [*[Option(None, "every class")] * (len(names) > 2), *(Option(n, n) for n in names)]

    def negatives() -> list[Option]:
        names, positive = _all_classes(session), pair()[0]
        if positive is None:
            return [Option(None, "each other")]
        others = [Option(name, name) for name in names if name != positive]
        return [*[Option(REST, "the rest")] * (len(names) > 2), *others]

    def set_positive(name: str | None) -> None:
        positive, negative = pair()
        other = positive if name == negative else negative
        _choose(session, () if name is None else (name, other or REST))

    def set_negative(name: str | None) -> None:
        if name is not None and (positive := pair()[0]) is not None:
            _choose(session, (positive, name))

    tip = "Choose the class for which f is positive."
    first = Chooser(session, "Positive class", tip, positives, lambda: pair()[0], set_positive)
    tip = "Choose one other class, or all the others as one."
    second = Chooser(session, "Negative class", tip, negatives, lambda: pair()[1], set_negative)
    return row((first, 1), label("against"), (second, 1))


def _class_list(session: Session) -> QWidget:
    def tick(name: str, on: bool) -> None:
        kept = set(_chosen(session)) ^ {name}
        names = [each for each in _all_classes(session) if each in kept]
        _choose(session, _positive_first(names))

    def options() -> list[Option]:
        return [Option(name, name) for name in _all_classes(session)]

    widget = TickList(session, options, partial(_chosen, session), tick)
    set_accessible_text(widget, "Classes", "Tick the classes to keep.")
    return shown_when(session, widget, lambda: len(options()) > 2 and REST not in _chosen(session))


def _fold_chooser(session: Session) -> QWidget:
    def options() -> list[Option]:
        named = (Option(each.text, f"given by {each.text}") for each in column_options(session))
        return [Option("", "made at random"), *named]

    def choose(name: str) -> None:
        columns.reshape(session, partial(reshaping.with_folds, name=name))

    tip = "Choose a column that gives each row's fold. A row with −1 is always trained on."
    return Chooser(session, "Folds", tip, options, lambda: _shaping(session).folds, choose)


def _shaping(session: Session) -> Shaping:
    source = source_of(session.scene)
    return source.conventions.shaping if source else Shaping()


def _body(session: Session) -> QWidget:
    def heading(text: str) -> QWidget:
        return label(text.upper(), "heading", wrap=True)

    field = formula_field(
        session, "Condition", _DRAFT, reshaping.with_condition, lambda: _shaping(session).where
    )
    field.setPlaceholderText("every row")
    hint = label(
        "Type a condition, such as age >= 18 and sex == female, and press Enter.", "hint", wrap=True
    )
    classes = column(
        heading("Which classes? The first is positive"),
        _pair_choosers(session),
        _class_list(session),
        4,
        spacing=4,
    )
    splits = column(
        heading("How are the rows split?"),
        row(label("Test on", "name"), (tests_chooser(session), 1)),
        held_out_share(session, training_size_control(session)),
        row(label("Folds", "name"), (_fold_chooser(session), 1)),
        seed_control(session),
        spacing=4,
    )
    content = column(
        shown_when(session, classes, partial(_all_classes, session)),
        heading("Keep the rows where"),
        field,
        error_label(session, _DRAFT),
        hint,
        4,
        shown_when(session, splits, lambda: session.scene.tunable),
        STRETCH,
        spacing=4,
        margins=(0, 0, 4, 0),
    )
    return as_form(scrolling(content, "sheet"))


def _find(_: Session, scene: Scene) -> Finding:
    source = source_of(scene)
    total = len(source.table) if source else 0
    tests = f", and is tested on {len(scene.tests.points):,}" if scene.tests else ""
    share = "all" if len(scene.points) == total else f"{len(scene.points):,} of"
    return Finding(f"The model trains on {share} {count(total, 'row')}{tests}")


KEPT_ROWS = Section(
    name="rows",
    title="Rows",
    question="Which classes and rows does the model use?",
    keywords=(
        "filter subset where condition one versus against rest all positive class keep given "
        "folds split test sheet seed reshuffle"
    ),
    applies=source_of,
    example=examples.PENGUINS,
    reveals_answer=False,
    work=no_work,
    find=_find,
    body=_body,
)
