"""Helpers that play and read a lesson in the real window."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QTextDocument
from PySide6.QtTest import QTest

from svmstudio.classroom.playing import playback


def rest(app):
    """Wait until the stage has ended, and every picture and number is ready."""

    def is_quiet():
        session = app.session
        if not session.resting or playback.is_playing(session) or session.dragging:
            return False
        app.finish_painting()
        return session.resting and not session.jobs.busy

    app.until(is_quiet)


def click_on(app, key):
    """Press a clicker's button. If a stage then runs, finish it with a second click."""
    app.key(key)
    if not app.session.animator.running:
        app.catch_up()
    if playback.is_playing(app.session):
        app.key("PgDown")
    rest(app)


def write(app, name, text):
    box = app.find(name)
    box.setFocus()
    QTest.keyClicks(box, text)
    app.canvas.setFocus()


def begin(app, name, index):
    playback.begin_course(app.session, name, index)
    rest(app)


def verdict(app):
    rest(app)
    return app.find("Verdict").text()


def hand_in(app, name, path, toggled=()):
    """Hand the work in, after clicking the check boxes of some lessons."""
    app.menu("Hand in your work")
    for title in toggled:
        app.press(title)
    QTest.keyClicks(app.find("Your name"), name)
    QTest.keyClick(app.find("Your name"), Qt.Key.Key_Return)
    app.answer(path)
    app.until(lambda: f"Saved {path.name}" in app.status)


def plain_text(label):
    document = QTextDocument()
    document.setHtml(label.text())
    return document.toPlainText()


def shown(app, name="Lesson text"):
    rest(app)
    return plain_text(app.find(name))


def present(app):
    """Start a presentation that keeps the window's size."""
    app.window.presentation.may_fill_screen = False
    app.key("F5")
    rest(app)


def slide_text(app):
    rest(app)
    return app.window.desk.slide.words.text().replace("\u00a0", " ")


def move_mouse(app, widget, pixel):
    """Move the mouse as the system does, through the window."""
    QTest.mouseMove(app.window.windowHandle(), widget.mapTo(app.window, pixel))
    app.finish_layout()


def cue_of(app):
    """Wake the tools of a presentation, and return what they say."""
    for x in (2, 3):
        move_mouse(app, app.window, QPoint(x, 2))
    return app.find("Cue").accessibleDescription()


def give(app, *choices):
    """Give the lesson to students, as far as the question of a file's name."""
    app.menu("Give to students")
    for name in (*choices, "Save the copy"):
        app.press(name)
