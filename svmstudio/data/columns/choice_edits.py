"""Each edit changes one thing about the columns that are used, and keeps the rest consistent."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from svmstudio.base import InputError
from svmstudio.data.columns.choice import (
    LABELLED,
    Choice,
    choose,
    default_features,
    is_related,
    numeric_features,
    safe_features,
)
from svmstudio.data.columns.label_inference import task_for
from svmstudio.data.columns.source import source_of
from svmstudio.data.tables.table import Column, Table
from svmstudio.scene.document.scene import Scene
from svmstudio.svm.machines.options import Task


@dataclass(frozen=True)
class Columns:
    """A table's columns as a scene uses them."""

    table: Table
    choice: Choice
    picked: tuple[int, ...] = ()
    """The column that was picked for each of the choice's ranks."""

    @classmethod
    def of(cls, scene: Scene) -> "Columns | None":
        source = source_of(scene)
        if source is None:
            return None
        steps, choice = scene.recipe.preparation, source.choice
        positions = {own[0]: each.position for each, own in source.conventions.inputs.items()}
        columns = cls(
            source.table, choice, tuple(positions[k] for k in steps.picked) if steps else ()
        )
        if source.describes(scene) or choice.components:
            return columns
        # The scene's task has changed, and with it the role of its last column.
        features, label, task = [*columns.features, choice.label], None, Task.NOVELTY
        if scene.task == Task.REGRESS:
            features, label, task = features[:-2], features[-2], scene.task
        changed = replace(choice, label=label, task=task)
        return cls(
            source.table, _with_own_features(changed, (k for k in features if k is not None))
        )

    @property
    def features(self) -> tuple[int, ...]:
        """The columns that the model uses, in the order of its features."""
        own = self.choice.features
        return tuple(sorted([*own, *self.picked])) if self.picked else own

    @property
    def plane_size(self) -> int:
        """The number of features that fit on the plot. Regression needs an axis for its label."""
        return 1 if self.choice.task == Task.REGRESS else 2

    @property
    def numeric(self) -> list[int]:
        """The numeric columns that the recipe reads."""
        return [k for k in self.choice.columns_read if self.table.columns[k].numeric]


def with_features(columns: Columns, features: Iterable[int]) -> Choice:
    """Use these features. Any that was picked by looking at the labels still counts as picked."""
    choice, chosen = columns.choice, tuple(features)
    if not chosen:
        raise InputError("The model needs at least one feature. Tick another first.")
    ranks = tuple(r for r, k in zip(choice.ranks, columns.picked, strict=False) if k in chosen)
    return replace(
        choice,
        features=tuple(index for index in chosen if index not in columns.picked),
        pool=choice.pool if ranks else (),
        ranks=ranks,
        one_hot=True,
        components=choice.components and len(chosen) > 2,
    )


def _with_own_features(choice: Choice, features: Iterable[int]) -> Choice:
    chosen = tuple(features)
    components = choice.components and len(chosen) > 2 and choice.task != Task.REGRESS
    return replace(choice, features=chosen, pool=(), ranks=(), one_hot=True, components=components)


def with_all_features(columns: Columns) -> Choice:
    choice = columns.choice
    return _with_own_features(choice, safe_features(columns.table, choice.label))


def with_numeric_features(columns: Columns) -> Choice:
    choice = columns.choice
    return _with_own_features(choice, default_features(columns.table, choice.label))


def with_best_features(columns: Columns) -> Choice:
    """Use the two numeric features that best show the classes, or the one that predicts best."""
    pool, ranks = tuple(columns.numeric), tuple(range(columns.plane_size))
    if len(pool) <= len(ranks):
        return _with_own_features(columns.choice, pool or columns.features)
    return replace(columns.choice, features=(), pool=pool, ranks=ranks, components=False)


def with_feature_ticked(columns: Columns, index: int, is_ticked: bool) -> Choice:
    others = set(columns.features) - {index}
    return with_features(columns, sorted(others | {index} if is_ticked else others))


def with_axis(columns: Columns, axis: int, index: int) -> Choice:
    """Put a column on one axis. If it is already in use, it swaps with the one that it replaces."""
    used = [*columns.features, columns.choice.label]
    if index in used:
        used[used.index(index)] = used[axis]
    used[axis] = index
    features = [column for column in used[:-1] if column is not None]
    if used[-1] != columns.choice.label:
        return _with_own_features(replace(columns.choice, label=used[-1]), features)
    return with_features(columns, features)


def with_label(columns: Columns, index: int) -> Choice:
    """Predict another column. Its values decide whether that is classification or regression."""
    return _with_target(columns, index, task_for(columns.table.columns[index]))


def with_task(columns: Columns, task: Task) -> Choice:
    table, choice = columns.table, columns.choice
    labels = (choice.earlier_label, choice.label) if task in LABELLED else ()
    for label in labels if task != choice.task else labels[1:]:
        if label is not None and _suits(table.columns[label], task):
            return _with_target(columns, label, task)
    return _with_target(columns, choose(table, task=task).label, task)


def _suits(label: Column, task: Task) -> bool:
    return label.numeric if task == Task.REGRESS else task_for(label) == task or label.is_integer


def _with_target(columns: Columns, label: int | None, task: Task) -> Choice:
    """Change the label. The earlier one takes its place among the features where that suits."""
    table, choice = columns.table, columns.choice
    earlier = choice.earlier_label if task == choice.task else choice.label
    changed = replace(choice, label=label, task=task, other_labels=None, earlier_label=earlier)
    if (label, task) != (choice.label, choice.task):
        changed = replace(changed, classes=())
    read = set(choice.columns_read)
    features = [index for index in choice.columns_read if not is_related(table, index, label)]
    if task in LABELLED and read >= set(numeric_features(table, choice.label)):
        uses_text = not all(table.columns[index].numeric for index in read)
        has_all = uses_text and read >= set(safe_features(table, choice.label))
        usual = (safe_features if has_all else numeric_features)(table, label)
        features = sorted({*features, *usual})
    elif label in read and choice.label is not None and table.columns[choice.label].numeric:
        features = [choice.label if index == label else index for index in choice.columns_read]
    if not features and label is not None and table.columns[label].made_from:
        # Every column is tied to the label by its formula, so nothing else is left to use.
        features = [index for index in choice.columns_read if index != label]
    changed = _with_own_features(changed, features or default_features(table, label))
    return with_best_features(Columns(table, changed)) if choice.ranks else changed


def with_components(columns: Columns, on: bool) -> Choice:
    """Project the ticked features, or all the numeric ones if too few are ticked to project."""
    choice = columns.choice
    if on and len(columns.features) <= 2:
        choice = with_numeric_features(columns)
    return replace(choice, components=on)
