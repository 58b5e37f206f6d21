import pytest
from PySide6.QtWidgets import QPushButton

from svmstudio.course.format.staging import SUMMARY_VIEW
from svmstudio.data.samples.starting import opening_scene
from svmstudio.scene.engine.frame import Watching
from svmstudio.workbench.session.animator import FractionAnimation
from svmstudio.workbench.session.glide import Glide
from tests.support.lesson_driver import begin, rest


def played_frames(app):
    """Return a list that collects each frame which shows the solver part of the way."""
    frames = []

    def collect():
        if app.frame and app.frame.timeline.playing and not app.frame.timeline.solving:
            frames.append(app.frame)

    app.session.frame_changed.connect(collect)
    return frames


def is_animating(app):
    animations = app.window.findChildren(FractionAnimation)
    return app.session.animator.running or any(each.running for each in animations)


@pytest.mark.parametrize("reduced", [False, True])
def test_the_solver_plays_after_an_edit_only_with_full_motion(launch, reduced):
    app = launch(watching=Watching.SETTLE, reduced_motion=reduced)
    frames = played_frames(app)
    app.type("Penalty C, typed", "300")
    app.settle()
    assert bool(frames) != reduced


def test_play_still_plays(launch):
    app = launch(opening_scene(), watching=Watching.SETTLE, reduced_motion=True)
    frames = played_frames(app)
    app.press("Play or pause")
    app.settle()
    assert frames


@pytest.mark.parametrize("reduced", [False, True])
def test_a_stage_glides_only_with_full_motion(launch, reduced):
    app = launch(reduced_motion=reduced)
    begin(app, "penalty", 0)
    glided = []
    for _ in app.session.state.playback.lesson.step.stages:
        app.key("PgDown")
        glided.append(is_animating(app))
        app.session.animator.hurry()
        rest(app)
    assert any(glided) != reduced
    assert not app.session.differs_from_lesson


def test_a_stage_does_not_replay_the_solver(launch):
    app = launch(reduced_motion=True)
    begin(app, "smo", 4)
    frames = played_frames(app)
    for _ in range(3):
        app.key("PgDown")
        rest(app)
    assert not frames


def test_a_demonstration_is_one_jump_and_one_step_of_undo(launch):
    app = launch(view=SUMMARY_VIEW, reduced_motion=True)
    before = app.scene
    names = [each.accessibleName() for each in app.window.pane.findChildren(QPushButton)]
    app.press(next(name for name in names if name.startswith("Show: Drag")))
    assert not is_animating(app)
    assert app.scene.problem_key != before.problem_key
    app.key("Ctrl+Z")
    assert app.scene.problem_key == before.problem_key


def test_a_glide_that_the_user_plays_still_moves(launch):
    app = launch(reduced_motion=True)
    Glide(app.session, app.window, 1000, always_moves=True).play("Play", lambda scene, _: scene)
    assert is_animating(app)
