"""The undo and redo history of a scene."""

from dataclasses import dataclass, replace

from svmstudio.scene.document.scene import Scene

_MAX_STEPS = 500
_MAX_VALUES_KEPT = 10_000_000


@dataclass(frozen=True)
class _Step:
    title: str
    before: Scene
    after: Scene
    moved_view: bool
    gesture: object


class History:
    """The current scene, with its undo and redo stacks.

    Panning and zooming are not steps, and undo leaves the view alone unless its step moved it.
    """

    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self._done: list[_Step] = []
        self._undone: list[_Step] = []

    @property
    def undo_title(self) -> str | None:
        return self._done[-1].title if self._done else None

    @property
    def redo_title(self) -> str | None:
        return self._undone[-1].title if self._undone else None

    def earlier(self) -> list[Scene]:
        """Return the scenes that undo can restore, with the newest first."""
        return [step.before for step in reversed(self._done)]

    def apply(self, scene: Scene, title: str, gesture: object = None) -> None:
        """Make a scene current, and record the change as an undo step.

        Successive edits with the same `gesture`, such as those of one drag, merge into one step.
        """
        before = self.scene
        moved_view = (scene.view, scene.plane) != (before.view, before.plane)
        if gesture is not None and self._done and self._done[-1].gesture is gesture:
            first = self._done.pop()
            before, title, moved_view = first.before, first.title, moved_view or first.moved_view
        self._done.append(_Step(title, before, scene, moved_view, gesture))
        self._undone.clear()
        self.scene = scene
        max_steps = max(20, min(_MAX_STEPS, _MAX_VALUES_KEPT // max(scene.points.size, 1)))
        del self._done[:-max_steps]

    def undo(self) -> None:
        if self._done:
            self._undone.append(step := replace(self._done.pop(), gesture=None))
            self._restore(step.before, step)

    def redo(self) -> None:
        if self._undone:
            self._done.append(step := self._undone.pop())
            self._restore(step.after, step)

    def _restore(self, scene: Scene, step: _Step) -> None:
        if not step.moved_view and scene.n_columns == self.scene.n_columns:
            scene = replace(scene, view=self.scene.view, plane=self.scene.plane)
        self.scene = scene
