"""The random user's lessons: stages, the pen, exercises, writing a lesson and handing work in."""

from dataclasses import replace

from PySide6.QtWidgets import QCheckBox

from svmstudio.classroom.panels.hand_in_dialog import HandInDialog
from svmstudio.classroom.playing import playback
from svmstudio.classroom.playing.homework import CHECKING
from svmstudio.classroom.writing import other_steps
from svmstudio.course.format.course import course, course_lesson
from svmstudio.course.format.hand_ins import hand_in_file
from svmstudio.course.format.reading import open_document
from svmstudio.workbench.session.one_off_jobs import READING
from svmstudio.workbench.session.state import Mode
from tests.support.random_user import TYPED, RandomUser


class RandomStudent(RandomUser):
    def actions(self):
        return super().actions() | {
            self.open_step: 2,
            self.use_clicker: 5,
            self.give_a_talk: 1.5,
            self.guess: 1,
            self.take_detour: 1.5,
            self.add_other_step: 0.5,
            self.answer_exercise: 2.5,
            self.write_stage: 1,
            self.hand_in: 0.4,
            self.leave_lesson: 1.5,
        }

    def _begin(self, is_wanted):
        name = self._random.choice(list(course()))
        steps = [each for each in enumerate(course_lesson(name).steps) if is_wanted(each[1])]
        index, step = self._random.choice(steps)
        self._note(f"{name} {index + 1}")
        playback.begin_course(
            self.app.session, name, index, len(step.stages) if step.exercise else 0
        )

    def open_step(self):
        self._begin(lambda step: True)

    def leave_lesson(self):
        self.app.menu("Leave the lesson")

    def use_clicker(self):
        if self.app.session.state.playback.lesson:
            for _ in range(self._random.randint(1, 4)):
                self.app.menu(self._random.choice(("Next stage",) * 3 + ("Previous stage",)))
                self.app.catch_up()

    def give_a_talk(self):
        """Slides never change the user's answers."""
        app, presentation = self.app, self.app.window.presentation
        app.until(lambda: not app.session.jobs.running(READING))
        app.until(lambda: not app.session.jobs.running(CHECKING))
        presentation.may_fill_screen = False
        app.menu("Present")
        if self._random.random() < 0.5:
            presentation.project_on(app.window.screen())
        before = self._work()
        actions = self.open_step, self.use_clicker, self.use_clicker, self.use_pen, self.take_detour
        for action in self._random.choices(actions, k=8):
            self._note(action.__name__)
            action()
            app.finish_painting()
        assert self._work().steps == before.steps
        presentation.stop()

    def use_pen(self):
        """Ink and the spotlight never change the data."""
        app = self.app
        if app.all("Slide") and not playback.is_playing(app.session):
            mode = self._random.choice((Mode.PEN, Mode.PEN, Mode.SPOTLIGHT))
            if app.session.state.pointer.mode != mode:  # Choosing it again would turn it off.
                app.menu(mode)
            before = app.scene.points_key
            layer = app.window.desk.slide.pointer_layer
            app.slide(layer, self._spot(layer), self._spot(layer))
            assert app.scene.points_key == before

    def guess(self):
        self._press_if_there(f"Guess {self._random.choice('AB')}")

    def take_detour(self):
        """Ending one returns to the same stage and the same points."""
        app, detour = self.app, self.app.session.state.playback.detour
        app.menu("Take a detour")
        if detour and (position := detour.state.playback.lesson):
            now = app.session.state.playback.lesson
            assert (now.step, now.stage) == (position.step, position.stage)

    def add_other_step(self):
        if self.app.session.state.authoring.step_index is not None:
            steps = course_lesson(self._random.choice(list(course()))).steps
            other_steps.borrow(self.app.session, self._random.sample(steps, 2))

    def answer_exercise(self):
        app = self.app
        app.until(lambda: not app.session.jobs.running(READING))  # A file would end the lesson.
        self._begin(lambda step: step.marked_exercise)
        if boxes := app.all("Your answer"):
            boxes[0].insert(self._random.choice(TYPED))
        elif not self._press_if_there(f"Option {self._random.choice('AB')}"):
            self._random.choice((self.use_canvas, self.slide))()
        self._press_if_there("Check", "Submit")

    def write_stage(self):
        self.app.menu("Add this scene as a step")
        self._random.choice((self.use_canvas, self.slide))()
        self.app.menu("Add the changes as a stage")

    def hand_in(self):
        """The file holds all the work on the lessons that are ticked."""
        app, path = self.app, self._folder / "work.json"
        path.unlink(missing_ok=True)
        app.until(lambda: not app.session.jobs.running(CHECKING))
        app.menu("Hand in your work")
        for dialog in app.window.findChildren(HandInDialog):
            if dialog.isVisible():
                app.find("Your name").setText(self._random.choice(("=1+1", "<b>x", "é ü")))
                for box in dialog.findChildren(QCheckBox):
                    box.setChecked(True)
                dialog.accept()
                app.answer(path)
                app.until(path.exists)
                worked = {key for key, work in self._work().steps.items() if not work.is_empty}
                assert open_document(path).content.steps.keys() == worked

    def _work(self):
        return self.app.session.state.homework.work

    def quit_and_return(self):
        """The answers come back too."""
        self.app.until(lambda: not self.app.session.jobs.running(CHECKING))
        before = self._work()
        super().quit_and_return()
        after = self._work()
        assert after.steps.keys() == before.steps.keys()
        in_order = replace(after, steps={address: after.steps[address] for address in before.steps})
        assert hand_in_file(in_order) == hand_in_file(before)
