"""The pane beside the main plot, which shows one section of one view at a time."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QVBoxLayout, QWidget

from svmstudio.app.panels.finding_box import FindingBox
from svmstudio.app.panels.view_chooser import section_switch, view_chooser
from svmstudio.classroom.playing import playback
from svmstudio.course.format.course import course
from svmstudio.views.table import open_section, open_view, section_for
from svmstudio.workbench.charts.chart_view import picture_of
from svmstudio.workbench.charts.view import Section
from svmstudio.workbench.commands import editing
from svmstudio.workbench.session.layout_state import Drawer
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.session.state import Occasion
from svmstudio.workbench.session.timers import call_later
from svmstudio.workbench.widgets.bindings import bind, bind_while_visible, expanded_when, shown_when
from svmstudio.workbench.widgets.controls import button, icon_button
from svmstudio.workbench.widgets.layouts import (
    STRETCH,
    Holder,
    Panel,
    column,
    fill,
    on_paper,
    row,
    rule,
    scrolling,
)
from svmstudio.workbench.widgets.typeset_label import marked_label
from svmstudio.workbench.words.prerequisites import NO_POINTS, ONE_PAIR
from svmstudio.workbench.words.troubles import Trouble

# A chart's axis, legend and caption take about this much height.
_CHART_TRIMMINGS = 70
_MAX_DRAWER_SHARE, _MAX_HIDDEN_HEIGHT = 0.4, 30
_MIN_WIDTH_FOR_WORDS = 400


class Pane(Panel):
    """The chooser of views, and under it a finding, a picture, its controls and its drawers.

    Only the open section has widgets.
    """

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._section: Section | None = None
        self._offered: list[Section] = []
        self._drawer_made_for: object = None
        self._is_crowded = False
        self.finding_box = FindingBox(session)
        self.picture, self.picture_place = Holder(), Holder()
        """The picture, and its usual place, which the main plot takes while it is enlarged."""
        self.picture_place.hold(self.picture)
        self.picture_place.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._swap = icon_button(
            session,
            "enlarge",
            "Enlarge the view",
            "Let this picture and the main plot change places. (Ctrl+5)",
            lambda: session.set_layout(enlarged=not session.state.layout.enlarged),
            "flat",
            16,
        )
        self._switch, self._controls, self._drawer = Holder(), Holder(), Holder()
        page = column(self.finding_box, (self.picture_place, 1000), STRETCH, margins=(10, 6, 10, 0))
        self._page_area = scrolling(page, "sheet")
        self._drawer_area = scrolling(
            column(rule(), self._drawer, STRETCH, margins=(10, 0, 10, 4)), "sheet"
        )

        self._drawer.installEventFilter(self)

        def with_views(widget: QWidget) -> QWidget:
            return shown_when(session, widget, lambda: session.state.staging.offers_views)

        fill(
            QVBoxLayout(self),
            with_views(view_chooser(session)),
            with_views(row((self._switch, 1), margins=(8, 6, 8, 2))),
            (self._page_area, 1000),
            column(self._controls, margins=(10, 4, 10, 2)),
            STRETCH,
            self._drawer_area,
            with_views(self._footer()),
            spacing=0,
            margins=(2, 3, 2, 3),
        )
        on_paper(self)
        self.finding_box.shown.connect(self._arrange)
        session.occasion_arose.connect(self._open_for)
        bind_while_visible(session, self, self._refresh)

    def _open_for(self, occasion: Occasion) -> None:
        editing.show_view(self._session, section_for(occasion).name)

    def _footer(self) -> QWidget:
        return row(
            self._drawer_button(
                Drawer.MATHEMATICS, lambda each: each.mathematics and "Mathematics"
            ),
            self._drawer_button(Drawer.OPTIONS, lambda each: each.options and each.options_title),
            STRETCH,
            self._lesson_link(),
            self._swap,
            spacing=2,
            margins=(6, 2, 6, 0),
        )

    def _drawer_button(self, drawer: Drawer, title: Callable[[Section], object]) -> QWidget:
        session = self._session

        def is_open() -> bool:
            return session.state.layout.drawer == drawer

        def is_offered() -> object:
            section = open_section(session)
            return section.may_be_shown(session.scene) and title(section)

        def refresh() -> None:
            text = title(open_section(session)) or ""
            widget.setText(f"{'▾' if is_open() else '▸'} {text}")
            widget.setAccessibleName(str(text))

        widget = button(
            "",
            "Fold or unfold this part.",
            lambda: session.set_layout(drawer=None if is_open() else drawer),
            "flat",
        )
        bind(session, widget, refresh)
        expanded_when(session, widget, is_open)
        return shown_when(session, widget, is_offered)

    def _lesson_link(self) -> QWidget:
        session = self._session

        def refresh() -> None:
            if name := open_section(session).lesson:
                link.setText(f"Lesson {list(course()).index(name) + 1}")

        link = button(
            "Open the lesson", "Begin the lesson that teaches this. Your own points are kept.",
            lambda: playback.resume_course(session, open_section(session).lesson), "link",
        )  # fmt: skip
        bind(session, link, refresh)
        return shown_when(
            session,
            link,
            lambda: open_section(session).lesson and not session.state.playback.lesson,
        )

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.LayoutRequest:  # The drawer's text has changed.
            call_later(0, self, self._fit_drawer)
        return False

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _refresh(self) -> None:
        session, section = self._session, open_section(self._session)
        if (offered := open_view(session).offered(session.scene)) != self._offered:
            self._offered = offered
            self._switch.replace(section_switch(session, offered))
        if section is not self._section:
            # A drag must end with the widget that began it, which is about to be deleted.
            if session.dragging and not session.animator.running and (old := self.picture.content):
                old.destroyed.connect(lambda: call_later(0, self, session.release))
            self._section = section
            self.picture.replace(picture_of(session, section))
            self._controls.replace(section.controls(session) if section.controls else None)
            self._page_area.verticalScrollBar().setValue(0)
            self.finding_box.refresh()
        if (key := (section, session.state.layout.drawer)) != self._drawer_made_for:
            self._drawer_made_for = key
            self._drawer.replace(self._drawer_content(section))
        self._arrange()

    def _drawer_content(self, section: Section) -> QWidget | None:
        session, text = self._session, section.mathematics
        if session.state.layout.drawer == Drawer.MATHEMATICS and text:
            return marked_label(
                session, "The mathematics", lambda: text if isinstance(text, str) else text(session)
            )
        if session.state.layout.drawer == Drawer.OPTIONS and section.options:
            return section.options(session)
        return None

    def _label_swap(self) -> None:
        px, styles = self._session.theme.px, Qt.ToolButtonStyle
        has_room = self.width() >= px(_MIN_WIDTH_FOR_WORDS)
        self._swap.setText(
            ("Shrink" if self._session.state.layout.enlarged else "Enlarge") if has_room else ""
        )
        self._swap.setToolButtonStyle(
            styles.ToolButtonTextBesideIcon if has_room else styles.ToolButtonIconOnly
        )
        self._swap.setFixedWidth(px(88 if has_room else 24))

    def _fit_drawer(self) -> None:
        """Give the drawer its room. If the mathematics would cut the picture, it replaces it."""
        session, content, section = self._session, self._drawer_area.widget(), self._section
        if self._drawer.content is None or content is None or section is None:
            return
        needed = 4 + (
            max(content.heightForWidth(self.width() - 14), 0) or content.sizeHint().height()
        )
        height = min(needed, round(_MAX_DRAWER_SHARE * self.height()))
        top, bottom = self._page_area.y(), self._drawer_area.geometry().bottom()
        controls = self._controls.height() if self._controls.isVisible() else 0
        room = bottom - top - controls - self.finding_box.height() - session.theme.px(20)
        least = self.picture_place.minimumHeight() - session.theme.px(_MAX_HIDDEN_HEIGHT)
        is_cut = room - height < least
        layout = session.state.layout
        is_crowded = is_cut and layout.drawer == Drawer.MATHEMATICS and not layout.enlarged
        self._drawer_area.setFixedHeight(min(needed, max(room, height)) if is_crowded else height)
        if is_crowded != self._is_crowded:
            self._is_crowded = is_crowded
            self._arrange()

    def _arrange(self) -> None:
        section, session, px = self._section, self._session, self._session.theme.px
        if section is None:
            return
        self._label_swap()
        is_shown, is_enlarged = section.may_be_shown(session.scene), session.state.layout.enlarged
        has_picture = not isinstance(self.finding_box.finding, Trouble)
        self.picture.setVisible(has_picture)
        self._is_crowded = self._is_crowded and self._drawer.content is not None
        self.picture_place.setVisible(is_enlarged or (has_picture and not self._is_crowded))
        # Some controls can end a trouble, but none gets past an obstacle.
        is_blocked = not has_picture and (
            self.finding_box.finding in (ONE_PAIR, NO_POINTS) or section.obstacle(session.scene)
        )
        self._controls.setVisible(
            is_shown and not is_blocked and self._controls.content is not None
        )
        self._drawer_area.setVisible(is_shown and self._drawer.content is not None)
        if self._drawer.content is not None:
            call_later(0, self, self._fit_drawer)  # Its text may still change in this refresh.
        # In a lesson there is no chooser, so the picture can have more of the height.
        stretch = 1.0 if session.state.staging.offers_views else 1.25
        tallest = round(stretch * section.tallness * self.width()) + px(_CHART_TRIMMINGS)
        is_body = section.body is not None and not is_enlarged
        self.picture_place.setMinimumHeight(min(px(section.min_height), tallest))
        self.picture_place.setMaximumHeight(
            10_000 if is_body else self.width() if is_enlarged else tallest
        )
        # The controls follow the picture, but never scroll out of sight with it.
        picture_height = 0 if self.picture_place.isHidden() else self.picture_place.maximumHeight()
        self._page_area.setMaximumHeight(self.finding_box.maximumHeight() + picture_height + px(14))
