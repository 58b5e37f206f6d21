"""Declare the Lessons menu and its shortcuts."""

from collections.abc import Callable
from functools import partial

from svmstudio.app.presenting.presentation_mode import separate_displays
from svmstudio.app.shell.main_window import MainWindow
from svmstudio.app.shell.menu_bar import Action, Entries, Menu, unlisted
from svmstudio.classroom.panels.give_dialog import ask_to_give
from svmstudio.classroom.panels.hand_in_dialog import ask_to_hand_in
from svmstudio.classroom.playing import detours, marking, playback
from svmstudio.classroom.writing import authoring, stage_authoring
from svmstudio.course.format.course import find_lessons
from svmstudio.workbench.commands import contest, editing
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.session.state import Mode
from svmstudio.workbench.widgets.layouts import escape_mnemonics
from svmstudio.workbench.widgets.question_dialog import ask_question


def lessons_menu(window: MainWindow) -> Menu:
    session, presentation = window.session, window.presentation

    def displays() -> Entries:
        screens = [
            Action(
                escape_mnemonics(f"Display {number} {screen.name()}"),
                partial(presentation.start, screen),
            )
            for number, screen in enumerate(separate_displays(), 1)
        ]
        return [
            *screens,
            Action("No display: rehearse with your notes", partial(presentation.start, None, True)),
        ]

    def move(command: Callable[[Session, int], None], offset: int) -> None:
        window.setFocus()  # Otherwise the clicker's next key would be typed into a text box.
        command(session, offset)

    turn, skip = partial(move, playback.turn), partial(move, playback.skip)

    def in_lesson() -> object:
        return session.state.playback.lesson

    def shows_slide() -> bool:
        return session.state.shows_slide

    def mode_action(mode: Mode, key: str) -> Action:
        choose = partial(editing.set_mode, session, mode)
        is_offered = (lambda: in_lesson() or shows_slide()) if mode == Mode.POINTER else shows_slide
        return Action(mode, choose, (key,), is_offered, lambda: session.state.pointer.mode == mode)

    def give() -> None:
        if position := session.state.playback.lesson:
            ask_to_give(session, window, position.lesson, position.name)
        else:
            ask_to_give(session, window, session.state.authoring.draft)

    def print_course() -> None:
        request = partial(session.handout_requested.emit, find_lessons("course"), "pdf")
        answers = {
            "Without answers": partial(request, False),
            "With answers": partial(request, True),
        }
        detail = "The results of the predictions are always there."
        ask_question(window, "Should it hold the answers to the exercises?", detail, answers)

    return Menu("&Lessons", [
        Action("Course", partial(editing.toggle_browser, session), ("Ctrl+L",)),
        *unlisted(
            Action("Next stage", partial(turn, 1), ("PgDown", "Down")),
            Action("Previous stage", partial(turn, -1), ("PgUp", "Up")),
            Action("Next step", partial(skip, 1), ("Shift+PgDown", "Ctrl+D"), in_lesson),
            Action("Previous step", partial(skip, -1), ("Shift+PgUp", "Ctrl+U"), in_lesson),
            Action("Reset the step", partial(playback.reset_step, session), ("Ctrl+R",), in_lesson),
        ),
        Action("Take a detour", partial(detours.toggle, session), ("Q",),
               lambda: detours.applies(session) or session.state.playback.detour,
               lambda: session.state.playback.detour, listed=False),
        Action("Leave the lesson", partial(playback.leave, session), ("Ctrl+W",), in_lesson,
               listed=False),
        None,
        Action("Hand in your work…", partial(ask_to_hand_in, session, window)),
        Action("Give to students…", give, (), lambda: in_lesson() or session.state.authoring.step,
               keywords="assign homework practice handout web page html pdf export print"),
        Action("The whole course, as a PDF…", print_course, listed=False,
               keywords="handout export print"),
        Action("Mark hand-ins", partial(marking.resume, session),
               keywords="grade homework moodle canvas gradebook feedback"),
        None,
        Action("Write a lesson", partial(authoring.open_editor, session)),
        Action("Edit this lesson", partial(authoring.edit_shown, session), (),
               partial(authoring.can_edit_shown, session)),
        *unlisted(
            Action("Add this scene as a step",
                   lambda: authoring.add_step(session, lambda: window.pane_open), ("Ctrl+T",)),
            Action("Add the changes as a stage",
                   lambda: stage_authoring.add_stage(session, window.pane_open),
                   ("Ctrl+Shift+T",), lambda: session.state.authoring.step),
        ),
        None,
        # A clicker's third button sends B or a full stop.
        Action("Hide the answer", partial(contest.toggle_answer, session), ("H",),
               checked=lambda: not session.scene.show.answer),
        # At other times, a number that is typed beside its box would hide the model.
        Action("Blank the answer with a clicker", partial(contest.toggle_answer, session),
               ("B", "."), enabled=lambda: session.state.layout.presenting, listed=False),
        Action("Beat the solver", partial(contest.toggle_contest, session), ("T",),
               checked=lambda: session.scene.guessing),
        None,
        Action("Present", presentation.toggle, ("F5", "Shift+F5", "Ctrl+Return"),
               checked=lambda: session.state.layout.presenting),
        Menu("Present on", displays),
        Menu("Point and draw", [
            mode_action(Mode.POINTER, "A"),
            mode_action(Mode.PEN, "U"),
            mode_action(Mode.SPOTLIGHT, "X"),
            Action("Wipe the ink", lambda: session.set_pointer(ink=()), ("C",), shows_slide),
        ], listed=False),
        Action("Hide the lesson's text", partial(playback.toggle_text, session), ("Shift+H",),
               in_lesson, lambda: session.state.playback.text_hidden, listed=False),
    ])  # fmt: skip
