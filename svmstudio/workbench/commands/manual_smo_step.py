"""Run "Choose the pair", in which the user picks the points for the next SMO step."""

from svmstudio.scene.engine.player import Player
from svmstudio.workbench.session.session import Session


def can_step(session: Session) -> bool:
    return (
        session.frame is not None and session.frame.timeline.steppable and session.scene.has_steps
    )


def can_choose(session: Session) -> bool:
    """Tell whether the user may pick a pair, which cannot be put among their own solver's steps."""
    return can_step(session) and session.frame is not None and session.frame.given is None


def toggle(session: Session) -> None:
    """Start or end the choosing. A finished solve has no step left, so it restarts from α = 0."""
    if session.state.solver.chosen_rows is None and can_choose(session):
        session.command(Player.wait_for_move)
        session.set_solver(chosen_rows=())
    else:
        session.set_solver(chosen_rows=None)


def choose(session: Session, row: int) -> None:
    """Choose a point or cancel the choice, and take the step once enough points are chosen."""
    chosen = session.state.solver.chosen_rows or ()
    chosen = () if row in chosen else (*chosen, row)
    if len(chosen) == (2 if session.scene.options.offset == "free" else 1):
        rows, chosen = chosen, ()
        session.command(lambda player: player.move(rows))
    session.set_solver(chosen_rows=chosen)
