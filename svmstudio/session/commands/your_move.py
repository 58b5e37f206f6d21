""" "Your move": the user picks the points for the next SMO step."""

from svmstudio.engine.player import Player
from svmstudio.session.session import Studio


def can_step(studio: Studio) -> bool:
    return studio.frame is not None and studio.frame.timeline.steppable


def toggle(studio: Studio) -> None:
    """A finished solve leaves no move to make, so it goes back to α = 0."""
    if studio.desk.choosing is None and can_step(studio):
        studio.command(Player.wait_for_move)
        studio.arrange(choosing=())
    else:
        studio.arrange(choosing=None)


def choose(studio: Studio, row: int) -> None:
    chosen = studio.desk.choosing or ()
    chosen = () if row in chosen else (*chosen, row)
    if len(chosen) == (2 if studio.scene.options.offset == "free" else 1):
        rows, chosen = chosen, ()
        studio.command(lambda player: player.move(rows))
    studio.arrange(choosing=chosen)
