"""A lesson's text as rich text: $formulas$, **bold** and {numbers}. All else stays as typed."""

import re
from html import escape

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QVBoxLayout, QWidget

from svmstudio.documents.lessons import Step
from svmstudio.render.formulas import formula_html
from svmstudio.ui.controls import follow_visible
from svmstudio.ui.layouts import fill, label, scrolling
from svmstudio.ui.lessons.readings import READINGS, reading_of
from svmstudio.ui.lessons.writing import shows_its_step
from svmstudio.ui.studio import Studio

_SIZE, _SIZE_IN_COLUMN = 14.5, 17
_MOST_SHOWN = 3000
_MARKS = re.compile(r"(\\\$|\$[^$\n]+\$[.,:;]?|\*\*|\{\w+\}|\n)")


def prose(studio: Studio, text: str, pixels: int, ratio: float) -> str:
    theme, bold, parts = studio.theme, False, []
    for part in _MARKS.split(text[:_MOST_SHOWN] + "…" * (len(text) > _MOST_SHOWN)):
        if not _MARKS.fullmatch(part):
            parts.append(escape(part).replace(" = ", "&nbsp;=&nbsp;"))
        elif part == "**":
            bold = not bold
            parts.append("<b>" if bold else "</b>")
        elif part[0] == "$":
            latex, _, stop = part[1:].rpartition("$")
            parts.append(formula_html(latex, stop, pixels, theme.ink, ratio))
        elif part[1:-1] in READINGS:
            live = studio.desk.lesson or shows_its_step(studio)
            value = escape(reading_of(studio, part[1:-1]) if live else part)
            parts.append(f"<b style='color:{theme.colour(0)}'>{value}</b>")
        else:
            parts.append({"\n": "<br>", "\\$": "$"}.get(part, part))
    return "".join(parts) + "</b>" * bold


class StepText(QWidget):
    """Within one step it only grows, so that changing numbers never shake the canvas."""

    def __init__(self, studio: Studio, share: float | None) -> None:
        """It takes at most that `share` of the window's height, or with None a whole column."""
        super().__init__()
        self._studio, self._share = studio, share
        self._sized_for: object = None
        self.words = label(wrap=True, rich=True)
        self.words.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.words.setAccessibleName("Lesson text")
        self._area = scrolling(self.words, "sheet")
        fill(QVBoxLayout(self), self._area)
        follow_visible(studio, self, self._refresh)

    @property
    def _step(self) -> Step | None:
        desk = self._studio.desk
        if desk.writing is not None and desk.draft.steps:
            return desk.draft.steps[desk.writing]
        return desk.lesson.step if desk.lesson else None

    def resizeEvent(self, event: QResizeEvent) -> None:
        QTimer.singleShot(0, self, self._refresh)  # a resize within this one would not be laid out

    def _refresh(self) -> None:
        studio, step, ratio = self._studio, self._step, self.devicePixelRatioF()
        if step is None:
            return
        theme, column = studio.theme, self._share is None
        pixels = theme.px(_SIZE_IN_COLUMN if column else _SIZE)
        size = f"font-size:{pixels}px"
        text = f"<div style='{size}'>{prose(studio, step.text, pixels, ratio)}</div>"
        if step.task:
            task = prose(studio, step.task, pixels, ratio)
            text += (
                f"<div style='{size}; margin-top:{theme.px(12 if column else 2)}px'>"
                f"<b style='color:{theme.muted}'>Try:</b> {task}</div>"
            )
        key = step, self.width(), theme, self.window().height()
        if text != self.words.text() or key != self._sized_for:
            self.words.setText(text)
            if self._share is not None:
                self._fit(int(self._share * self.window().height()), key == self._sized_for)
            self._sized_for = key

    def _fit(self, most: int, same_step: bool) -> None:
        needed, policy = self.words.heightForWidth(self.width()), Qt.ScrollBarPolicy
        self.setFixedHeight(min(max(needed, self.height() * same_step), most))
        # A bar that came for a moment would narrow the text, and so be needed for good.
        self._area.setVerticalScrollBarPolicy(
            policy.ScrollBarAsNeeded if needed > most else policy.ScrollBarAlwaysOff
        )
