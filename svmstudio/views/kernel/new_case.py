"""Let a new case be typed, and give the model's answer for it."""

from html import escape

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QHBoxLayout, QSizePolicy, QVBoxLayout, QWidget

from svmstudio.base import shortened
from svmstudio.base.wording import listed
from svmstudio.data.columns.case_fields import CaseField, typed_fields, unusual_fields
from svmstudio.scene.engine.frame import Frame
from svmstudio.svm.machines.options import Task
from svmstudio.views import examples
from svmstudio.views.kernel.case_drawing import case_chart, mark_typical_case
from svmstudio.workbench.charts.view import Finding, Section, present_frame
from svmstudio.workbench.commands import predicting
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.session.state import Occasion
from svmstudio.workbench.widgets.bindings import bind, bind_while_visible
from svmstudio.workbench.widgets.chooser import Chooser
from svmstudio.workbench.widgets.controls import Option, live_label
from svmstudio.workbench.widgets.entry import Entry
from svmstudio.workbench.widgets.layouts import (
    STRETCH,
    column,
    fill,
    label,
    scrolling,
    set_accessible_text,
)
from svmstudio.workbench.words.troubles import Trouble

_MAX_FIELDS = 200
_ROW_HEIGHT, _MAX_SHARE_OF_WINDOW = 29, 0.28


class _FieldEntry(Entry):
    def finish(self, is_cancelled: bool) -> None:
        """Keep the focus after Enter, so that the next value is not read as shortcuts."""
        if is_cancelled:
            super().finish(is_cancelled)
        else:
            self.selectAll()


class _FieldRow(QWidget):
    """The name and the value of whichever field has a given position in the form."""

    def __init__(self, form: "_Fields", session: Session, index: int) -> None:
        super().__init__()
        self._form, self._session, self._index = form, session, index
        self._name = label()
        self._name.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._entry = _FieldEntry(session, self._text, self._write)
        self._entry.setAlignment(Qt.AlignmentFlag.AlignRight)
        self._chooser = Chooser(session, "", "", self._categories, self._text, self._write)
        fill(QHBoxLayout(self), (self._name, 3), (self._entry, 2), (self._chooser, 3), spacing=4)
        bind(session, self, self._refresh)

    @property
    def _field(self) -> CaseField | None:
        fields = self._form.shown_fields()
        return fields[self._index] if self._index < len(fields) else None

    def _categories(self) -> list[Option]:
        return [Option(name, name) for name in self._field.categories] if self._field else []

    def _text(self) -> str:
        field = self._field
        return predicting.field_text(self._session, field) if field else ""

    def _write(self, text: str) -> bool:
        return bool(self._field and predicting.type_value(self._session, self._field, text))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        if (field := self._field) is None:
            return
        name, mode = shortened(field.name, 200), Qt.TextElideMode.ElideMiddle
        self._name.setText(self.fontMetrics().elidedText(name, mode, self._name.width()))
        self._name.setToolTip(f"<p>{escape(name)}</p>")
        for widget, is_used in (
            (self._entry, not field.categories),
            (self._chooser, field.categories),
        ):
            set_accessible_text(widget, name)
            widget.setVisible(bool(is_used))


class _Fields(QWidget):
    """A row for each field. Rows are built when they are first needed."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._rows = session, list[_FieldRow]()
        self._layout = QVBoxLayout(self)
        fill(self._layout, spacing=3)
        bind(session, self, self._refresh)

    def shown_fields(self) -> list[CaseField]:
        return typed_fields(self._session.scene)[:_MAX_FIELDS]

    def _refresh(self) -> None:
        n_shown = len(self.shown_fields())
        while len(self._rows) < n_shown:
            self._rows.append(_FieldRow(self, self._session, len(self._rows)))
            self._layout.addWidget(self._rows[-1])
        for index, field_row in enumerate(self._rows):
            field_row.setVisible(index < n_shown)


def _find(session: Session, frame: Frame) -> Finding | Trouble:
    scene, case = session.scene, predicting.present_case(session.scene)
    if (prediction := predicting.prediction(session, case)) is None:
        return Finding("The model has no answer for this case")
    sentences = list(prediction.details)
    if not frame.timeline.finished:
        sentences.append("The solver has not finished.")
    if unusual := unusual_fields(scene, case):
        names = listed([shortened(name, 30) for name in unusual], 2)
        sentences.append(f"Take care: no training point has such an extreme value of {names}.")
    subject = "this case" if scene.probe else "a typical case"
    return Finding(f"For {subject}, the model predicts {prediction.answer}", " ".join(sentences))


def _form(session: Session) -> QWidget:
    def hint() -> str:
        if len(typed_fields(session.scene)) > _MAX_FIELDS:
            return f"Only {_MAX_FIELDS} fields are offered. Use Data ▸ Predict a file for more."
        if session.scene.along_f:
            return "Type the values."
        where = "the slice" if session.scene.wide else "the plot"
        return f"Type the values, or Alt+click {where}."

    fields = column(
        live_label(session, hint, "hint"), _Fields(session), STRETCH, margins=(0, 0, 4, 0)
    )
    area = scrolling(fields, "sheet")

    def fit() -> None:
        """Let a long form scroll by itself, so that the answer stays in sight."""
        needed = session.theme.px(24 + _ROW_HEIGHT * len(typed_fields(session.scene)))
        area.setFixedHeight(min(needed, round(_MAX_SHARE_OF_WINDOW * area.window().height())))

    bind_while_visible(session, area, fit)
    return area


NEW_CASE = Section(
    name="case",
    title="New case",
    question="What would the model predict for a new point?",
    keywords="prediction classify type values probability",
    lesson="real-data",
    applies=lambda scene: scene.task != Task.FEATURES,
    example=examples.PENGUINS,
    opens_on=Occasion.PREDICTION_WANTED,
    work=present_frame,
    find=_find,
    draw=case_chart,
    tallness=0.7,
    min_height=130,
    controls=_form,
    layer=mark_typical_case,
)
