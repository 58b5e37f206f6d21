"""The finished frame of any scene, with no playback: for comparisons, thumbnails and figures."""

from collections import deque
from dataclasses import replace

from svmstudio.analysis.field import Viewport, field_of
from svmstudio.engine.frame import Frame
from svmstudio.engine.frame_at import frame_at
from svmstudio.engine.run import SolveMode, SolverRun
from svmstudio.machines.solution import Solution
from svmstudio.scene.scene import Scene
from svmstudio.slices import Sliced

# So that panning past a pinned model does not solve it again.
_recent: deque[Frame] = deque(maxlen=6)


def final_frame(scene: Scene, viewport: Viewport, start: Solution | None = None) -> Sliced[Frame]:
    return (yield from with_field((yield from solved(scene, start)), viewport))


def solved(scene: Scene, start: Solution | None = None) -> Sliced[Frame]:
    frame = next((known for known in tuple(_recent) if known.scene is scene), None)
    if frame is None:
        run = SolverRun(scene, SolveMode.INSTANT, {start.part.sides: start} if start else {})
        yield from run.to_end()
        frame = replace((yield from frame_at(run, scene, len(run))), step=None)
        _recent.append(frame)
    return frame


def with_field(frame: Frame, viewport: Viewport) -> Sliced[Frame]:
    if (report := frame.report) is None:
        return frame
    scene, clusters = frame.scene, frame.clusters
    field = yield from field_of(scene, report.fitted, report.solution, viewport, clusters)
    return replace(frame, field=field)
