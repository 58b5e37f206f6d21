"""Record what a student, or a class, predicts before a stage is played."""

from svmstudio.base import Floats
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.session.state import Guess

_MAX_STROKES = 30


def set_guess(session: Session, guess: Guess) -> None:
    playback = session.state.playback
    if position := playback.lesson:
        session.set_playback(
            guesses={**playback.guesses, (position.address, position.stage): guess}
        )


def present_guess(session: Session) -> Guess:
    playback = session.state.playback
    return playback.guess_at(playback.lesson.stage) if playback.lesson else Guess()


def choose(session: Session, index: int) -> None:
    """Commit to one of the choices. Choosing it again takes it back."""
    set_guess(session, Guess(None if index == present_guess(session).choice else index))


def add_stroke(session: Session, stroke: Floats) -> None:
    set_guess(session, Guess(strokes=(*present_guess(session).strokes, stroke)[-_MAX_STROKES:]))
