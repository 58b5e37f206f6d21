"""Drive the live worker's actor on the test's own thread, by a clock of the test's own."""

from svmstudio.scene.engine.frame import Watching
from svmstudio.scene.engine.player import Player
from svmstudio.scene.solved.field import Viewport


class Bench:
    def __init__(self, scene, watching=Watching.STEPS, speed=None, given=None):
        self.time, self.frames, self.times, self.watching = 0.0, [], [], watching
        self.player = Player(self._publish, lambda: self.time)
        self.player.set_manner(watching, speed, given)
        self.solve(scene)

    def _publish(self, frame):
        self.frames.append(frame)
        self.times.append(self.time)

    def solve(self, scene, dragging=False):
        self.player.solve(scene, self.watching, dragging)
        self.player.set_view(scene, Viewport(scene.view, 90, 60), False)

    def run(self, command=lambda player: None, until=lambda frame: False):
        self.player.ticket += 1
        command(self.player)
        n_before = len(self.frames)
        while (wait := self.player.advance()) is not None:
            self.time += wait
            if len(self.frames) > n_before and until(self.frames[-1]):
                break
        return self.frames[-1]

    def finish(self):
        return self.run(Player.finish)

    def play(self, scene):
        """Solve another scene, and return every frame of it."""
        self.frames, self.times = [], []
        self.solve(scene)
        self.run()
        return self.frames
