"""Drop the parts of the interface's state that an edit of the scene has made out of date."""

from dataclasses import replace

import numpy as np

from svmstudio.scene.document.scene import Scene
from svmstudio.workbench.session.state import UiState, empty_selection


def after_edit(state: UiState, before: Scene, scene: Scene) -> UiState:
    pointer, solver, charts = state.pointer, state.solver, state.charts
    new_data = scene.dataset_id is not before.dataset_id
    new_kernel = scene.options.kernel.name != before.options.kernel.name
    if new_data or _are_rows_renumbered(before, scene):
        pointer = replace(pointer, selection=empty_selection(), hovered=())
    if max(pointer.active_class, pointer.other_class) >= len(scene.classes):
        pointer = replace(pointer, active_class=0, other_class=1)
    if scene.problem_key != before.problem_key:
        solver = replace(solver, chosen_rows=None)
    if new_data or new_kernel or scene.task != before.task:
        charts = replace(charts, ranges={})
    if new_data:
        kept = {each: value for each, value in charts.settings.items() if not each.ends_with_data}
        charts = replace(charts, settings=kept)
    messages, guide = replace(state.messages, notice=None), replace(state.guide, term=None)
    return replace(
        state, pointer=pointer, solver=solver, charts=charts, guide=guide, messages=messages
    )


def _are_rows_renumbered(before: Scene, scene: Scene) -> bool:
    """Return whether points were removed, or were put back anywhere but at the end."""
    n_before = len(before.points)
    return len(scene.points) != n_before and not np.array_equal(
        scene.points[:n_before], before.points
    )
