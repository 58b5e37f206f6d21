"""Point out repeated IDs and copied files. Equal answers are never taken as evidence.

A hand-in records when each answer was begun and changed, to a millionth of a second. Those times
survive a change of name, and going on with someone else's work, and never agree by chance.
"""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterator, Sequence
from enum import Enum, auto
from typing import NamedTuple

from svmstudio.base.wording import listed, short_line
from svmstudio.course.format.variants import normal_id, step_key_of
from svmstudio.course.grading.submissions import Submission

_MAX_NAMED = 4


class _Match(Enum):
    """Something that two students' files should not share."""

    FILE = auto()
    TIMES = auto()
    ID = auto()
    NAME = auto()


# Each kind of match has a short flag, and a sentence into which the other students' names go.
_WORDS = {
    _Match.FILE: ("copy?", "It may be a copy: it is the same file as that of {}."),
    _Match.TIMES: (
        "copy?",
        "It may be a copy: some of its answers were made at the same instant as those of {}.",
    ),
    _Match.ID: ("same ID", "It has the same student ID as the hand-in of {}."),
    _Match.NAME: ("same name", "It has the same name as the hand-in of {}."),
}


class Suspicion(NamedTuple):
    """A reason to think that a file is not one student's own work."""

    name: str
    sentence: str


def suspicions(
    submissions: Sequence[Submission], students: Sequence[str], lessons: Collection[str]
) -> list[tuple[Suspicion, ...]]:
    """Return the suspicions about each file. One student's own files are not compared."""
    traces = [set(_traces(each, lessons)) for each in submissions]
    holders = defaultdict(list)
    for index, own in enumerate(traces):
        for trace in own:
            holders[trace].append(index)

    def sentences(index: int) -> Iterator[Suspicion]:
        matches = defaultdict[_Match, set[int]](set)
        for trace in traces[index]:
            matches[trace[0]].update(k for k in holders[trace] if students[k] != students[index])
        matches[_Match.TIMES] -= matches[_Match.FILE]
        for kind, (name, sentence) in _WORDS.items():
            if others := {students[k]: k for k in sorted(matches[kind])}:
                names = [_described(submissions[k]) for k in others.values()]
                yield Suspicion(name, sentence.format(listed(names, _MAX_NAMED)))

    return [tuple(sentences(index)) for index in range(len(submissions))]


def _traces(submission: Submission, lessons: Collection[str]) -> Iterator[tuple[_Match, Hashable]]:
    """Yield each thing that no other student's file should have, with its kind."""
    if not submission.is_readable:
        return
    hand_in = submission.hand_in
    yield _Match.FILE, submission.digest
    if student_id := normal_id(hand_in.student_id):
        yield _Match.ID, student_id
    elif submission.sender is None and (name := normal_id(hand_in.student)):
        yield _Match.NAME, name  # Nothing else tells these students apart.
    for address, work in hand_in.steps.items():
        stamps = (time for stamp in work.stamps.values() for time in stamp)
        for time in (work.changed_at, work.checked_at or 0.0, *stamps):
            if address.lesson in lessons and time % 1:  # A whole second could agree by chance.
                yield _Match.TIMES, (address.lesson, step_key_of(address.step), time)


def _described(submission: Submission) -> str:
    sender, file = submission.sender, short_line(submission.parts[-1], 80)
    if sender:
        return f"{short_line(sender.name, 60)} ({sender.site} {sender.identifier})"
    name = short_line(submission.hand_in.student, 60)
    return f"{name} ({file})" if name else file
