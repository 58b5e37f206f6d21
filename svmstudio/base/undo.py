"""Keep the lists behind undo and redo, for a scene or for a lesson that is being written."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeVar

T = TypeVar("T")


class UndoStep(NamedTuple, Generic[T]):
    """One step of undo."""

    before: T
    after: T
    title: str = ""
    gesture: object = None
    """A value that is equal for the changes that are undone together, such as those of a drag."""
    moved_view: bool = False


@dataclass(frozen=True)
class UndoList(Generic[T]):
    """The edits that have been done and undone, each with the latest one last."""

    done: tuple[UndoStep[T], ...] = ()
    undone: tuple[UndoStep[T], ...] = ()

    def with_edit(self, edit: UndoStep[T], limit: int) -> "UndoList[T]":
        done = self.done
        if (
            edit.gesture is not None
            and done
            and not self.undone
            and done[-1].gesture == edit.gesture
        ):
            moved_view = done[-1].moved_view or edit.moved_view
            done, edit = done[:-1], done[-1]._replace(after=edit.after, moved_view=moved_view)
        return UndoList((*done, edit)[-limit:])

    def after_undo(self) -> "UndoList[T]":
        return UndoList(self.done[:-1], (*self.undone, self.done[-1]._replace(gesture=None)))

    def after_redo(self) -> "UndoList[T]":
        return UndoList((*self.done, self.undone[-1]), self.undone[:-1])

    def mapped(self, change: Callable[[T], T]) -> "UndoList[T]":
        done, undone = (
            tuple(
                each._replace(before=change(each.before), after=change(each.after))
                for each in edits
            )
            for edits in (self.done, self.undone)
        )
        return UndoList(done, undone)
