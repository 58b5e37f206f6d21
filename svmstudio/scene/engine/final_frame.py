"""Compute a scene's final frame without playback, for comparisons, thumbnails and figures."""

from collections import deque
from dataclasses import replace

from svmstudio.base import Sliced
from svmstudio.scene.document.scene import Scene
from svmstudio.scene.engine.frame import Frame
from svmstudio.scene.engine.frame_at import frame_at
from svmstudio.scene.engine.run import SolveMode, SolverRun
from svmstudio.scene.engine.threshold import at_threshold
from svmstudio.scene.solved.field import Viewport, field_of
from svmstudio.svm.machines.solution import Solution

# Recent frames are kept, so that panning does not solve a pinned model again.
_recent_frames: deque[Frame] = deque(maxlen=6)


def final_frame(scene: Scene, viewport: Viewport, start: Solution | None = None) -> Sliced[Frame]:
    return (yield from with_field((yield from solved(scene, start)), viewport))


def solved(scene: Scene, start: Solution | None = None) -> Sliced[Frame]:
    """Return the scene's final frame without its field, reusing a recent frame if possible."""
    frame = next((cached for cached in tuple(_recent_frames) if cached.scene is scene), None)
    if frame is None:
        run = SolverRun(
            scene, SolveMode.INSTANT, {start.problem.class_pair: start} if start else {}
        )
        yield from run.to_end()
        frame = yield from frame_at(run, scene, run.timeline(len(run), False))
        _recent_frames.append(frame)
    return frame


def with_field(frame: Frame, viewport: Viewport) -> Sliced[Frame]:
    """Return the frame with the decision function evaluated over the viewport."""
    if (report := frame.report) is None:
        return frame
    scene, clusters = frame.scene, frame.clusters
    field = yield from field_of(scene, report.fitted, report.solution, viewport, clusters)
    return at_threshold(replace(frame, field=field), report.threshold)
