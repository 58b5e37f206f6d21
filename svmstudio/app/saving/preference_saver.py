"""This module keeps the window's layout and recent files from one launch to the next."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, QTimer

from svmstudio.app.saving.preferences import read_preferences, update_preferences
from svmstudio.course.format.staging import TAB_NAMES, current_names
from svmstudio.workbench.plot.theme import THEMES
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.session.state import (
    TEXT_SCALES,
    FileState,
    GuideState,
    LayoutState,
    Preferences,
    SolverState,
    UiState,
    with_recent,
)

_DELAY_MS = 500


def state_from_preferences(stored: dict[str, Any]) -> UiState:
    """Return the state that the stored preferences describe. An unknown value is ignored."""
    allowed: dict[str, Any] = {"theme": THEMES, "tab": TAB_NAMES, "text_scale": TEXT_SCALES}
    values = _stored_values(UiState()) | {
        key: value for key, value in stored.items() if value in allowed.get(key, [value])
    }
    tab, side_view = current_names(values["tab"], values["second"])
    return UiState(
        preferences=Preferences(theme=values["theme"], text_scale=values["text_scale"]),
        solver=SolverState(watch=values["watch"]),
        layout=LayoutState(
            tab=tab or LayoutState.tab,
            side_view=side_view,
            settings_open=values["settings_open"],
            inspector_open=values["inspector_open"],
            more_options=values["more_options"],
            display_options=values["display_options"],
            labels=values["labels"],
            settings_width=values["settings_width"],
            inspector_width=values["inspector_width"],
            side_view_share=values["side_view_share"],
        ),
        guide=GuideState(
            tried=frozenset(key for key in values["tried"] if isinstance(key, str)),
            experiments_open=values["experiments_open"],
        ),
        files=FileState(recent=_recent(stored)),
    )


def _stored_values(state: UiState) -> dict[str, Any]:
    """Return the state's values under the keys of the preferences file."""
    layout = state.usual_layout
    return {
        "theme": state.preferences.theme,
        "text_scale": state.preferences.text_scale,
        "watch": state.solver.watch,
        "tab": layout.tab,
        "second": layout.side_view,
        "settings_open": layout.settings_open,
        "inspector_open": layout.inspector_open,
        "more_options": layout.more_options,
        "display_options": layout.display_options,
        "labels": layout.labels,
        "settings_width": layout.settings_width,
        "inspector_width": layout.inspector_width,
        "side_view_share": layout.side_view_share,
        "experiments_open": state.guide.experiments_open,
        "tried": sorted(state.guide.tried),
    }


def _recent(preferences: dict[str, Any]) -> tuple[Path, ...]:
    return tuple(Path(name) for name in preferences.get("recent", ()) if isinstance(name, str))


class PreferenceSaver(QObject):
    """The saver writes each preference that changes, on a background thread."""

    def __init__(self, session: Session, path: Path) -> None:
        super().__init__(session)
        self._session, self._path = session, path
        self._saved_values = _stored_values(self._session.state)
        self._recent: tuple[Path, ...] = ()
        self._writer = ThreadPoolExecutor(1, "preferences")
        self._timer = QTimer(self, singleShot=True, interval=_DELAY_MS)
        self._timer.timeout.connect(self._save)
        session.changed.connect(self._timer.start)

    def close(self, geometry: str) -> None:
        self._session.changed.disconnect(self._timer.start)
        self._timer.stop()
        self._save()
        self._writer.submit(update_preferences, self._path, {"geometry": geometry})
        self._writer.shutdown()

    def _save(self) -> None:
        values, recent = _stored_values(self._session.state), self._session.state.files.recent
        if changes := {
            key: value for key, value in values.items() if value != self._saved_values[key]
        }:
            if changes.keys() & {"tab", "second"}:  # A stored tab may stand for a side view.
                changes |= {"tab": values["tab"], "second": values["second"]}
            self._writer.submit(update_preferences, self._path, changes)
        if recent != self._recent:
            self._writer.submit(self._merge_recent, recent)
        self._saved_values, self._recent = values, recent

    def _merge_recent(self, recent: tuple[Path, ...]) -> None:
        merged = _recent(read_preferences(self._path))
        for path in reversed(recent):
            merged = with_recent(merged, path)
        update_preferences(self._path, {"recent": list(map(str, merged))})
