"""The random user's homework for marks: setting it, giving it out, doing it and marking it."""

from PIL import Image
from PySide6.QtWidgets import QApplication

from svmstudio.classroom.playing import marking, playback
from svmstudio.course.format.lessons import lesson_file
from svmstudio.course.rules.privacy import practice_copy, students_copy
from svmstudio.workbench.session.one_off_jobs import READING
from tests.support.random_student import RandomStudent
from tests.support.random_user import TYPED
from tests.support.school import canvas_zip, class_of, homework, moodle_zip

_MARKS = ("0", "1", "0,5", "50%", "", "99", "<b>x")


class RandomTeacher(RandomStudent):
    def __init__(self, launch, folder, seed):
        lesson = homework()
        students = class_of(lesson, 12)
        self._copies = students_copy(lesson), practice_copy(lesson, 2)
        (folder / "own.json").write_bytes(lesson_file(lesson))
        (folder / "moodle.zip").write_bytes(moodle_zip(students[:8]))
        (folder / "canvas.zip").write_bytes(canvas_zip(students[6:]))
        (folder / "one.json").write_bytes(students[0].content)
        Image.linear_gradient("L").save(folder / "picture.png")
        super().__init__(launch, folder, seed)

    def actions(self):
        return super().actions() | {
            self.set_exercise: 1,
            self.add_picture: 0.3,
            self.give_out: 0.3,
            self.do_homework: 1,
            self.mark: 1,
        }

    def _fill_in(self, name, text):
        QApplication.processEvents()
        if self.app.all(name):
            self.app.type(name, text)

    def set_exercise(self):
        self.app.menu("Add this scene as a step")
        QApplication.processEvents()
        if self.app.all("Exercise"):
            self.app.press("Exercise")
        for action in self._random.choices((self.choose, self.type, self.press_button), k=4):
            action()
            self._answer_dialogs()

    def add_picture(self):
        self.app.menu("Write a lesson")
        self.app.drop(self._folder / "picture.png")

    def give_out(self):
        self.app.menu("Give to students")

    def do_homework(self):
        app = self.app
        app.until(lambda: not app.session.jobs.running(READING))
        lesson = self._random.choice(self._copies)
        playback.begin(app.session, lesson, None, self._random.randrange(len(lesson.steps)))
        self._fill_in("Student ID", self._random.choice(("s1", "S 1", "é2", "=1+1")))
        self._random.choice((self.use_canvas, self.slide, self.type))()

    def mark(self):
        """A mark that the window has taken is in the book."""
        app, session = self.app, self.app.session
        for name in (self._random.choice(("moodle.zip", "canvas.zip")), "own.json"):
            app.drop(self._folder / name)
            app.until(lambda: not any(map(session.jobs.running, (READING, marking.GRADING))))
        QApplication.processEvents()
        if not (app.all("Table of marks") and session.state.marking.graded):
            return
        student = self._random.choice(session.state.marking.graded.students)
        marking.select(session, student.student_key, self._random.randrange(5))
        if selection := session.state.marking.selection:
            marking.set_comment(session, comment := self._random.choice(TYPED))
            marking.set_marks(session, self._random.choice(_MARKS))
            assert session.state.marking.book.entry(selection.cell).comment == comment
        for action in self._random.choices((self.use_table, self.type, self.press_button), k=4):
            action()
            self._answer_dialogs()

    def quit_and_return(self):
        """The teacher's marks come back too."""
        before = self.app.session.state.marking.book
        super().quit_and_return()
        assert self.app.session.state.marking.book.entries == before.entries
