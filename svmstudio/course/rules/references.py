"""Record which option or points a student meant, and find them again after a lesson is edited.

An id is enough for a lesson from the editor. An author who reorders a file by hand changes the
default ids, or may retype one option as another, so a response also keeps what the student saw.
"""

from dataclasses import replace

from svmstudio.course.format.exercises import Exercise, Reply
from svmstudio.course.format.lessons import Step
from svmstudio.course.format.patches import NumberedScene
from svmstudio.course.format.step_work import Response


def with_choice(response: Response, exercise: Exercise, index: int) -> Response:
    texts = [reply.text for reply in exercise.replies]
    chosen_text = texts.pop(index)
    return replace(response, choice=exercise.replies[index].key, option_texts=(chosen_text, *texts))


def chosen_reply(exercise: Exercise, response: Response) -> Reply | None:
    """Return the option that was chosen, or None if there is none or it has been removed."""
    by_key = next((reply for reply in exercise.replies if reply.key == response.choice), None)
    if response.choice is None or not response.option_texts:
        return by_key
    text, *passed_over = response.option_texts
    by_text = [reply for reply in exercise.replies if reply.text == text]
    if by_key and by_key.text == text:
        return by_key
    if len(by_text) == 1:
        return by_text[0]
    # The option has been reworded, unless another one has taken its place.
    return None if by_key is None or by_key.text in passed_over else by_key


def is_choice_removed(exercise: Exercise, response: Response) -> bool:
    """Tell whether the student chose an option that the exercise once had, and no longer has."""
    if response.choice is None or chosen_reply(exercise, response):
        return False
    return bool(response.option_texts) or response.choice in exercise.removed


def with_clicks(response: Response, start: NumberedScene, rows: list[int]) -> Response:
    places = tuple(map(tuple, start.scene.points[rows].tolist()))
    return replace(response, points=tuple(start.numbers[rows].tolist()), places=places)


def clicked_points(step: Step, response: Response) -> tuple[int, ...]:
    """Return the present numbers of the clicked points, without any that the author removed."""
    if not response.points:
        return ()
    start = step.snapshots[-1].numbered
    coordinates = map(tuple, start.scene.points.tolist())
    place_of = dict(zip(start.numbers.tolist(), coordinates, strict=True))
    numbers = list(response.points)
    if len(response.places) == len(numbers):
        number_at = {place: number for number, place in place_of.items()}
        numbers = [
            number if place_of.get(number) == place else number_at.get(place, number)
            for number, place in zip(numbers, response.places, strict=True)
        ]
    first_free = step.first_free_number
    return tuple(number for number in numbers if number in place_of or number >= first_free)
