"""List every view. The window, lessons and exports all find them here."""

from svmstudio.views import help_pages
from svmstudio.views.data import columns, notes
from svmstudio.views.evaluate import (
    capacity,
    error_curves,
    error_map,
    folds,
    four_kernels,
    learning,
    lines,
    mistakes,
    noise,
    penalty_path,
    pinned,
    rivals,
    samples,
    thresholds,
)
from svmstudio.views.explain import (
    components,
    forces,
    hulls,
    losses,
    multipliers,
    points,
    primal,
    worked,
)
from svmstudio.views.kernel import (
    features,
    gram,
    importance,
    lift,
    network,
    similarity,
    support_pictures,
)
from svmstudio.views.solver import class_pairs, progress, race, step
from svmstudio.workbench.charts.view import View
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.session.state import Occasion

VIEWS = [
    points.POINTS, forces.FORCES, hulls.HULLS, primal.PRIMAL, worked.WORKED,
    step.STEP, step.PAIR, step.SINGLE, progress.PROGRESS, progress.VIOLATION,
    multipliers.MULTIPLIERS, multipliers.COEFFICIENTS, multipliers.OBJECTIVE, multipliers.STAIRCASE,
    losses.LOSSES, losses.PROJECTION, components.COMPONENTS, components.SCORES, components.SHARES,
    class_pairs.CLASS_PAIRS, similarity.SIMILARITY, lift.LIFT, gram.GRAM, gram.EIGENVALUES,
    network.NETWORK, folds.FOLD_ROWS, error_map.MAP, error_curves.CURVES, penalty_path.PATH,
    four_kernels.FOUR_KERNELS, pinned.PINNED_MODEL, thresholds.ROC, thresholds.PRECISION_RECALL,
    importance.IMPORTANCE, support_pictures.SUPPORT_PICTURES, mistakes.MISTAKES,
    lines.LINES, samples.OTHER_SAMPLES, learning.LEARNING, noise.NOISE_FEATURES,
    capacity.LABELLINGS, capacity.COVER, rivals.OTHER_CLASSIFIERS, features.FEATURES, race.RACE,
    columns.COLUMNS, notes.NOTES, help_pages.SHORTCUTS, help_pages.GLOSSARY,
]  # fmt: skip
"""The views under one heading are offered in this order."""


def view_named(name: str | None) -> View | None:
    return next((view for view in VIEWS if name in view.stored_names), None)


def view_for(occasion: Occasion) -> View:
    return next(view for view in VIEWS if view.opens_on == occasion)


def open_view(session: Session) -> View | None:
    """Return the view that has been asked for, unless it does not apply to the scene."""
    view = view_named(session.state.layout.side_view)
    return view if view and view.applies(session.scene) else None
