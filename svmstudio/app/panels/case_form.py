"""The form in which a new case is typed, and the answer that the model gives for it."""

from functools import partial
from html import escape

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QHBoxLayout, QSizePolicy, QVBoxLayout, QWidget

from svmstudio.base import shortened
from svmstudio.base.settings import Setting
from svmstudio.data.columns.case_fields import CaseField, case_fields, unusual_fields
from svmstudio.data.tables.phrases import listed
from svmstudio.views.evaluate.tab import probability_switch
from svmstudio.workbench.commands import predicting
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.widgets.bindings import bind, setting_link, shown_when
from svmstudio.workbench.widgets.chooser import Chooser
from svmstudio.workbench.widgets.controls import Option, expander, live_label
from svmstudio.workbench.widgets.layouts import column, fill, label, set_accessible_text
from svmstudio.workbench.widgets.number_control import Entry

_ALL_FIELDS = Setting(False)

_FIRST_FIELDS, _MAX_UNFOLDED_FIELDS, _MAX_FIELDS = 4, 10, 200


def _answer_html(session: Session) -> str:
    scene, frame = session.scene, session.frame
    prediction = predicting.prediction(session, np.array(scene.probe)) if scene.probe else None
    if prediction is None:
        return "The answer is hidden." if not scene.show.answer else "There is no prediction yet."
    sentences = list(prediction.details)
    if frame and not frame.timeline.finished:
        sentences.append("The solver has not finished.")
    if unusual := unusual_fields(scene, np.array(scene.probe)):
        names = listed([shortened(name, 30) for name in unusual], 2)
        sentences.append(f"Take care: no training point has such an extreme value of {names}.")
    return f"<b>{escape(prediction.answer)}</b><br>{escape(' '.join(sentences))}"


class _FieldRow(QWidget):
    """The name and the value of whichever field has a given position in the form."""

    def __init__(self, form: "_Fields", session: Session, index: int) -> None:
        super().__init__()
        self._form, self._session, self._index = form, session, index
        self._name = label()
        self._name.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._entry = Entry(session, self._text, self._write)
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
        field, probe = self._field, self._session.scene.probe
        return field.text(np.array(probe)) if field and probe else ""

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
        if self._session.scene.probe is None:
            return []
        fields = case_fields(self._session.scene)
        shows_all = self._session.setting(_ALL_FIELDS) or not _has_more(self._session)
        return fields[: _MAX_FIELDS if shows_all else _FIRST_FIELDS]

    def _refresh(self) -> None:
        n_shown = len(self.shown_fields())
        while len(self._rows) < n_shown:
            self._rows.append(_FieldRow(self, self._session, len(self._rows)))
            self._layout.addWidget(self._rows[-1])
        for index, field_row in enumerate(self._rows):
            field_row.setVisible(index < n_shown)


def _has_more(session: Session) -> bool:
    return len(case_fields(session.scene)) > _MAX_UNFOLDED_FIELDS


def case_form(session: Session) -> QWidget:
    def hint() -> str:
        if len(case_fields(session.scene)) > _MAX_FIELDS:
            return f"Only {_MAX_FIELDS} fields are offered. Use Data ▸ Predict a file for more."
        where = "in the slice" if session.scene.wide else "on the plot"
        return f"Type the values, or drag the diamond {where}."

    answer = live_label(session, partial(_answer_html, session), "card", rich=True, lazy=True)
    answer.setAccessibleName("The prediction")
    more = expander(
        session, "All the features", "Fold or unfold the other fields.",
        *setting_link(session, _ALL_FIELDS),
    )  # fmt: skip
    return column(
        answer,
        probability_switch(session),
        _Fields(session),
        shown_when(session, more, partial(_has_more, session)),
        live_label(session, hint, "hint", lazy=True),
        spacing=4,
    )
