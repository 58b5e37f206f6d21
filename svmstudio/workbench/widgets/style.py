"""The icons, palette and style sheet of the widgets, built from a theme."""

from functools import cache, lru_cache

from PySide6.QtCore import QLineF, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPalette, QPixmap
from PySide6.QtSvg import QSvgRenderer

from svmstudio.base.assets import ASSETS
from svmstudio.workbench.drawing.markers import draw_marker, pen
from svmstudio.workbench.drawing.marks import class_markers
from svmstudio.workbench.drawing.shapes import Marker, Stroke
from svmstudio.workbench.drawing.theme import THEMES, Theme, mixed

_ICON_PIXELS = 72
# This is sharp at three pixels to a point. Every view keeps one for each theme.
_VIEW_ICON_WIDTH = 192


def _blank_pixmap() -> QPixmap:
    pixmap = QPixmap(_ICON_PIXELS, _ICON_PIXELS)
    pixmap.fill(Qt.GlobalColor.transparent)
    return pixmap


def _render_icon(name: str, colour: str) -> QPixmap:
    source = (ASSETS / "icons" / f"{name}.svg").read_bytes()
    pixmap = _blank_pixmap()
    with QPainter(pixmap) as painter:
        QSvgRenderer(source.replace(b"currentColor", colour.encode())).render(painter)
    return pixmap


def icon(name: str, theme: Theme) -> QIcon:
    disabled_colour = mixed(theme.window, theme.muted, 0.45)
    return _icon(name, theme.ink, disabled_colour)


@cache  # Every size of text shares these.
def _icon(name: str, colour: str, disabled_colour: str) -> QIcon:
    result = QIcon(_render_icon(name, colour))
    result.addPixmap(_render_icon(name, disabled_colour), QIcon.Mode.Disabled)
    return result


@lru_cache(64)
def class_icon(label: int, theme: Theme) -> QIcon:
    pixmap = _blank_pixmap()
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        centre = _ICON_PIXELS / 2
        draw_marker(painter, class_markers(theme, 10)[label], centre, centre, _ICON_PIXELS / 15)
    return QIcon(pixmap)


@lru_cache(32)
def key_icon(style: Marker | Stroke) -> QIcon:
    pixmap, centre, scale = _blank_pixmap(), _ICON_PIXELS / 2, _ICON_PIXELS / 15
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if isinstance(style, Marker):
            draw_marker(painter, style, centre, centre, scale)
        else:
            painter.setPen(pen(style, scale))
            painter.drawLine(QLineF(0, centre, _ICON_PIXELS, centre))
    return QIcon(pixmap)


@cache
def view_icon(name: str, theme_name: str) -> QIcon:
    return QIcon(view_picture(name, theme_name, _VIEW_ICON_WIDTH))


@lru_cache(2)
def view_picture(name: str, theme_name: str, width: int) -> QPixmap:
    """Return a view's small picture. Its file names the theme's colours, such as `{ink}`."""
    theme = THEMES[theme_name]
    source = (ASSETS / "views" / f"{name}.svg").read_text(encoding="utf-8")
    colours = vars(theme) | {"first": theme.colour(0), "second": theme.colour(1)}
    pixmap = QPixmap(width, 2 * width // 3)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        QSvgRenderer(source.format_map(colours).encode()).render(painter)
    return pixmap


def palette(theme: Theme) -> QPalette:
    result, role = QPalette(QColor(theme.window)), QPalette.ColorRole
    for roles, colour in (
        (
            (role.WindowText, role.Text, role.ButtonText, role.ToolTipText, role.HighlightedText),
            theme.ink,
        ),
        ((role.Base, role.Button, role.ToolTipBase), theme.paper),
        ((role.Highlight,), mixed(theme.paper, theme.selection, 0.45)),
        ((role.PlaceholderText,), theme.muted),
        ((role.Link,), theme.accent),
    ):
        for colour_role in roles:
            result.setColor(colour_role, QColor(colour))
    return result


@lru_cache(4)
def style_sheet(theme: Theme, is_narrow: bool = False) -> str:
    """Return the style sheet. A narrow window has smaller controls, but the same sentences."""
    size, small = (12.4, 11) if is_narrow else (14, 12.4)
    t, px, icons = theme, theme.px, (ASSETS / "icons").as_posix()
    dim, focus = mixed(t.window, t.muted, 0.6), t.accent
    return f"""
    QWidget {{ color: {t.ink}; font-size: {px(size)}px; }}
    QWidget:disabled {{ color: {dim}; }}
    QMainWindow, QDialog, QMenuBar, QScrollArea, #side, #popup {{ background: {t.window}; }}
    #sheet, #paper QScrollArea {{ background: {t.paper}; }}
    #popup {{ border: 1px solid {t.line}; }}
    #paper {{ background: {t.paper}; border: 1px solid {t.line}; border-radius: 8px; }}
    #definition {{ background: {t.paper}; border: 1px solid {t.accent}; border-radius: 8px; }}
    #pinned {{ background: {t.window}; border-radius: 6px; }}
    #tools {{ background: {t.window}; }}
    #notice {{ background: {mixed(t.paper, t.accent, 0.09)}; border-radius: 6px; }}
    QSplitter::handle {{ background: transparent; }}
    QSplitter::handle:hover, QSplitter::handle:pressed {{ background: {t.line}; }}
    QToolTip {{ color: {t.ink}; background: {t.paper}; border: 1px solid {t.muted}; padding: 5px; }}
    QMenuBar::item {{ padding: 3px 9px; background: transparent; }}
    QMenuBar::item:selected, QMenu::item:selected {{ background: {t.line}; }}
    QMenu {{ background: {t.paper}; border: 1px solid {t.line}; padding: 4px; }}
    QMenu::item {{ padding: 4px 22px 4px 10px; }}
    QMenu::separator {{ height: 1px; background: {t.line}; margin: 4px 6px; }}
    QLabel[role=heading] {{ color: {t.muted}; font-size: {px(small)}px; font-weight: bold; }}
    QLabel[role=hint] {{ color: {t.muted}; font-size: {px(small)}px; }}
    QLabel[role=title] {{ font-size: {px(15.5)}px; font-weight: bold; }}
    QLabel[role=step] {{ font-size: {px(17)}px; font-weight: bold; }}
    QLabel[role=cue] {{ color: {t.accent}; font-weight: bold; }}
    QLabel[role=finding] {{ font-size: {px(size + 3)}px; font-weight: bold; }}
    QLabel[role=notes] {{ font-size: {px(16.5)}px; }}
    QLabel[role=prose] {{ font-size: {px(14)}px; }}
    QLabel[role=name] {{ font-weight: bold; }}
    QLabel[role=warning] {{ color: {t.warning}; }}
    QLabel[role=formula] {{
        background: {t.paper}; border: 1px solid {t.line}; border-radius: 6px;
        font-family: serif; font-size: {px(15)}px; padding: {px(3)}px; }}
    QPushButton, QToolButton, QComboBox, QLineEdit, QPlainTextEdit, QSpinBox {{
        background: {t.paper}; border: 1px solid {t.line}; border-radius: 6px;
        padding: {px(4)}px {px(7)}px; }}
    QLineEdit {{ padding: {px(2)}px {px(4)}px; }}
    QToolButton {{ padding: {px(3)}px {px(2)}px; }}
    QPushButton:hover, QToolButton:hover, QComboBox:hover {{ background: {t.hover}; }}
    QPushButton:checked, QToolButton:checked {{
        background: {t.ink}; color: {t.paper}; border-color: {t.ink}; }}
    QPushButton:checked:disabled {{ background: {dim}; border-color: {dim}; }}
    QPushButton[role=tight] {{ padding: {px(4)}px {px(3)}px; }}
    #segments {{ background: {t.hover}; border-radius: 7px; }}
    #segments QAbstractButton {{
        background: transparent; border-color: transparent; padding: {px(3)}px {px(size - 10)}px;
        font-size: {px(size - 1)}px; }}
    #segments QAbstractButton:hover {{ border-color: {t.line}; }}
    #segments QAbstractButton:checked {{
        background: {t.paper}; color: {t.ink}; border-color: {t.muted}; }}
    #segments QAbstractButton:focus {{ border-color: {focus}; }}
    QPushButton[role=key] {{
        color: {t.muted}; font-size: {px(small)}px; border: 1px dashed {dim};
        border-radius: {px(11)}px; padding: 0 {px(7)}px; }}
    QPushButton[role=key]:checked {{
        background: {t.paper}; color: {t.ink}; border: 1px solid {dim}; }}
    QToolButton[role=view] {{
        background: transparent; color: {t.muted}; font-size: {px(small)}px;
        border: 2px solid transparent; padding: 1px 0; }}
    QToolButton[role=view]:hover {{ background: {t.hover}; }}
    QToolButton[role=view]:checked {{
        background: transparent; color: {t.ink}; border-color: {t.ink}; }}
    #rule {{ background: {t.line}; }}
    QPushButton[role=opener] {{ text-align: left; padding: {px(5)}px; }}
    QPushButton[role=class]:checked, QToolButton[role=tile]:checked {{
        background: {t.paper}; color: {t.ink}; border: 2px solid {t.ink}; }}
    QPushButton[role=class] {{ padding: {px(4)}px 2px; }}
    QPushButton[role=class]:checked {{ padding: {px(4) - 1}px 1px; }}
    QToolButton[role=tile] {{ font-size: {px(11)}px; }}
    QToolButton[role=flat], QPushButton[role=flat] {{
        background: transparent; border-color: transparent; color: {t.muted}; padding: 2px; }}
    QPushButton[role=flat] {{ text-align: left; }}
    QToolButton[role=flat]:hover, QPushButton[role=flat]:hover {{ background: {t.line}; }}
    QPushButton[role=link] {{
        background: transparent; border-color: transparent; color: {t.accent}; padding: 0 2px; }}
    QPushButton[role=link]:hover {{ background: {t.hover}; }}
    QPushButton[role=primary] {{ background: {t.ink}; color: {t.paper}; padding: {px(6)}px; }}
    QPushButton[role=primary]:hover {{ background: {t.muted}; }}
    QPushButton[role=primary]:disabled {{ background: {dim}; }}
    QPushButton[role=tab] {{
        background: transparent; color: {t.muted}; border: none; border-radius: 0;
        border-bottom: 2px solid transparent; padding: {px(6)}px {px(10)}px; font-weight: bold; }}
    #tabs QPushButton[role=tab] {{ padding: {px(6)}px 0; }}
    QPushButton[role=tab]:checked, QPushButton[role=tab]:hover {{ color: {t.ink}; }}
    QPushButton[role=tab]:checked {{ border-bottom-color: {t.ink}; }}
    QPushButton:focus, QToolButton:focus, QComboBox:focus, QLineEdit:focus, QPlainTextEdit:focus,
    QPushButton[role]:focus, QToolButton[role]:focus {{ border: 1px solid {focus}; outline: none; }}
    QPushButton:checked:focus, QToolButton:checked:focus {{
        background: {focus}; color: {t.paper}; }}
    QComboBox {{ combobox-popup: 0; padding-left: {px(5)}px; padding-right: {px(3)}px; }}
    QComboBox::drop-down {{ border: none; width: {px(18)}px; }}
    QComboBox::down-arrow, QPushButton::menu-indicator {{
        image: url("{icons}/chevron.svg"); width: {px(13)}px; height: {px(13)}px; }}
    QPushButton::menu-indicator {{ subcontrol-position: right center; right: {px(4)}px; }}
    QAbstractItemView, QTextBrowser {{
        background: {t.paper}; border: 1px solid {t.line}; gridline-color: {t.hover};
        selection-background-color: {mixed(t.paper, t.selection, 0.4)}; selection-color: {t.ink}; }}
    QComboBox QAbstractItemView {{ padding: 4px; outline: none; }}
    QComboBox QAbstractItemView::item {{ padding: {px(3)}px {px(10)}px; border: none; }}
    QComboBox QAbstractItemView::item:selected {{ background: {t.line}; color: {t.ink}; }}
    QComboBox QAbstractItemView::item:disabled {{ color: {t.muted}; padding-left: 0; }}
    QTableView, QHeaderView, QTableView QLineEdit {{ font-size: {px(small)}px; }}
    #marks, #marks QHeaderView {{ font-size: {px(size)}px; }}
    #strip {{ font-size: {px(11.5)}px; }}
    QTableView QLineEdit {{ border-radius: 0; padding: 0; }}
    QHeaderView {{ border: none; }}
    QHeaderView::section {{
        background: {t.paper}; color: {t.muted}; border: none; border-bottom: 1px solid {t.line};
        padding: 3px 2px; }}
    QCheckBox {{ spacing: {px(6)}px; }}
    QCheckBox:focus {{ color: {focus}; }}
    QCheckBox::indicator {{
        width: {px(13)}px; height: {px(13)}px; border: 1px solid {dim}; border-radius: 4px;
        background: {t.paper}; }}
    QCheckBox::indicator:checked {{
        background: #47546e; border-color: #47546e; image: url("{icons}/tick.svg"); }}
    QSlider {{ min-height: {px(18)}px; max-height: {px(18)}px; }}
    QSlider::groove:horizontal {{ height: 4px; background: {t.line}; border-radius: 2px; }}
    QSlider::sub-page:horizontal {{ background: {t.ink}; border-radius: 2px; }}
    QSlider::sub-page:horizontal:disabled {{ background: {t.line}; }}
    QSlider::handle:horizontal {{
        background: {t.paper}; border: 2px solid {t.ink}; width: {2 * px(6)}px;
        margin: -{px(6)}px 0; border-radius: {px(6) + 2}px; }}
    QSlider::handle:horizontal:focus {{ background: {focus}; }}
    QSlider::handle:horizontal:disabled {{ border-color: {t.line}; }}
    QProgressBar {{ background: {t.line}; border: none; border-radius: 2px; max-height: 5px; }}
    QProgressBar::chunk {{ background: {t.accent}; border-radius: 2px; }}
    QScrollArea {{ border: none; }}
    QScrollBar {{ background: transparent; }}
    QScrollBar:vertical {{ width: 8px; }}
    QScrollBar:horizontal {{ height: 8px; }}
    QScrollBar::handle {{ background: {dim}; border-radius: 3px; margin: 1px; }}
    QScrollBar::handle:disabled {{ background: transparent; }}
    QScrollBar::handle:vertical {{ min-height: 24px; }}
    QScrollBar::add-line, QScrollBar::sub-line {{ width: 0; height: 0; }}
    QScrollBar::add-page, QScrollBar::sub-page {{ background: none; }}
    """
