"""A lesson's web page, as a file and in Chromium."""

import base64
import io
import json
from dataclasses import replace
from html.parser import HTMLParser

import numpy as np
import pytest
from PIL import Image
from pypdf import PdfReader

from svmstudio.app.cli.main import main
from svmstudio.base.typed_numbers import typed_value
from svmstudio.course.format.course import course_lesson
from svmstudio.course.format.exercises import Bound, Exercise, ExerciseKind, Reply
from svmstudio.course.format.lessons import Lesson, Step
from svmstudio.course.format.patches import Patch
from svmstudio.course.format.pictures import StoredPicture
from svmstudio.course.format.staging import Staging
from svmstudio.course.format.writing import save_document
from svmstudio.scene.document.scene import Scene
from tests.support.browser import CHROMIUM, Browser
from tests.support.scenes import sample

PHONE, LAPTOP = (360, 640), (1280, 720)
HOSTILE = (
    "</div></script><script>alert(1)</script><img src=\"http://example.invalid/a\" onerror='x'>"
)
needs_chromium = pytest.mark.skipif(not CHROMIUM, reason="Chromium is not installed.")


def page_of(lesson, folder, *flags):
    if isinstance(lesson, Lesson):
        save_document(folder / "lesson.json", lesson)
        lesson = folder / "lesson.json"
    assert main(["handout", str(lesson), str(folder / "page.html"), *flags]) == 0
    return folder / "page.html"


def tags_of(path):
    parser, tags = HTMLParser(), []
    parser.handle_starttag = lambda tag, attributes: tags.append((tag, dict(attributes)))
    parser.feed(path.read_text("utf-8"))
    return tags


def quiz():
    choice = Exercise(
        question="Which?", hint="A hidden hint", explanation="A hidden reason",
        replies=(Reply("One", why="A hidden reply"), Reply("Two", is_right=True)),
    )  # fmt: skip
    number = Exercise(ExerciseKind.NUMBER, "How much?", (Reply("1234.5", is_right=True),))
    goal = Exercise(
        ExerciseKind.GOAL, "Tune it.", goals=(Bound("errors", "equals", 0),),
        example=Patch({"options": {"C": 77.25}}),
    )  # fmt: skip
    return Lesson(
        steps=tuple(Step(sample("xor"), exercise=each) for each in (choice, number, goal))
    )


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    yield (browser := Browser(tmp_path_factory.mktemp("profile")))
    browser.close()


@pytest.fixture(scope="module")
def penalty(qapp, tmp_path_factory):
    return page_of("penalty", tmp_path_factory.mktemp("page"))


@pytest.mark.parametrize("name", ["penalty", "kernels", "real-data"])
def test_a_page_is_small_and_describes_every_picture(qapp, tmp_path, name):
    path = page_of(name, tmp_path)
    assert path.stat().st_size < 3_000_000
    images = [attributes for tag, attributes in tags_of(path) if tag == "img"]
    assert all(len(image["alt"]) > 40 for image in images)
    assert all(image["src"].startswith("data:image/") for image in images)


def test_a_stage_s_frames_lead_from_one_solved_picture_to_the_next(penalty):
    first, second = [attributes for tag, attributes in tags_of(penalty) if tag == "img"][:2]

    def pixels(address):
        image = Image.open(io.BytesIO(base64.b64decode(address.partition(",")[2])))
        return np.asarray(image.resize((105, 92)), float)[30:70]

    frames = [pixels(address) for address in second["data-frames"].split()]
    from_start, from_end = (
        [np.abs(frame - pixels(image["src"])).mean() for frame in frames]
        for image in (first, second)
    )
    assert from_start[0] < from_start[-1] / 2
    assert from_end[-1] < from_end[0] / 2


def test_a_teacher_s_page_holds_answers_only_when_they_are_asked_for(qapp, tmp_path):
    secrets = (
        "A hidden hint",
        "A hidden reason",
        "A hidden reply",
        "1234.5",
        "C = 77.2",
        "data-right='",
    )
    without = page_of(quiz(), tmp_path).read_text("utf-8").replace("\u00a0", " ")
    assert not [secret for secret in secrets if secret in without]
    assert without.count("<img") == 3
    with_answers = page_of(quiz(), tmp_path, "--answers").read_text("utf-8").replace("\u00a0", " ")
    assert all(secret in with_answers for secret in secrets)


def hostile_lesson():
    Image.new("RGB", (4, 4)).save(buffer := io.BytesIO(), "PNG")
    formulas = r"$\text{<script>x</script>}$ $\text{&#60;b&#62;}$ $\hspace{1em' onclick='x}$ $\href{http://a}{b}$"
    exercise = Exercise(
        question=HOSTILE, hint=HOSTILE, replies=(Reply(HOSTILE, True, HOSTILE), Reply("b"))
    )
    scene = replace(sample("xor"), classes=(HOSTILE, "'\""))
    steps = (
        Step(scene, Staging(formula=HOSTILE), HOSTILE, formulas, HOSTILE, exercise=exercise),
        Step(Scene(), text=HOSTILE, predict=HOSTILE, choices=(HOSTILE,), has_plot=False,
             picture=StoredPicture(buffer.getvalue(), HOSTILE)),
    )  # fmt: skip
    return Lesson(HOSTILE, steps, summary=HOSTILE)


def test_an_author_s_text_stays_text(qapp, tmp_path):
    tags = tags_of(page_of(hostile_lesson(), tmp_path, "--answers"))
    assert [tag for tag, _ in tags].count("script") == 1
    assert [each["alt"] for tag, each in tags if tag == "img"][1:] == [HOSTILE]
    assert not [name for _, each in tags for name in each if name.startswith("on")]
    assert all(each["href"].startswith("#") for _, each in tags if "href" in each)


@pytest.mark.parametrize(
    ("lesson", "name", "advice"),
    [("course", "a.html", "holds one lesson"), ("xor", "a.docx", "in .pdf or .html")],
)
def test_a_handout_that_cannot_be_written_is_refused(tmp_path, capsys, lesson, name, advice):
    assert main(["handout", lesson, str(tmp_path / name)]) == 2
    assert advice in capsys.readouterr().err


def test_a_handout_s_legend_names_the_solver_s_marks_only_where_they_are_drawn(tmp_path):
    for pause_at in (None, 3):
        step = Step(sample("moons", 30), Staging(pause_at=pause_at))
        save_document(tmp_path / "a.json", Lesson(steps=(step,)))
        assert main(["handout", str(tmp_path / "a.json"), str(tmp_path / "a.pdf")]) == 0
        text = " ".join(page.extract_text() for page in PdfReader(tmp_path / "a.pdf").pages)
        assert ("this step" in " ".join(text.split())) == bool(pause_at)


@needs_chromium
@pytest.mark.parametrize("size", [PHONE, LAPTOP])
def test_a_lesson_is_played_and_answered_in_a_browser(browser, penalty, size):
    browser.open(penalty, size)
    assert len(browser.visible("#step-1 .stage")) == 1
    browser.click("#step-1 .controls .primary")
    browser.drag("#step-1 .sketch", (0.3, 0.7), (0.5, 0.5), (0.7, 0.2))
    browser.click("#step-1 .controls .primary")
    image = "document.querySelector('#step-1 figure:not([hidden]) img')"
    browser.until(f"{image}.dataset.frames?.includes({image}.src)")
    browser.until(f"!{image}.dataset.frames.includes({image}.src)")
    assert len(browser.visible("#step-1 .sketch path", "1")) == 1
    assert "widens to 1.97" in browser.visible("#step-1 .stage")[-1]

    browser.click("#step-2 .controls .primary")
    browser.click("#step-2 .choice:nth-of-type(2)")
    browser.click("#step-2 .controls .primary")
    assert browser.visible("#step-2 .result") == ["✗ You guessed B, and the result is A."]
    numerator, denominator = browser.visible(
        "#step-2 mfrac > *", "each.getBoundingClientRect().top"
    )
    assert numerator < denominator

    browser.click("#step-6 .choice:nth-of-type(1)")
    assert len(browser.visible("#step-6 .hint")) == 1
    browser.click("#step-6 .choice:nth-of-type(2)")
    assert browser.visible("#step-6 .verdict") == ["✓ Right"]
    assert browser.value("document.documentElement.scrollWidth") <= size[0]
    assert not browser.faults


@needs_chromium
def test_a_number_is_read_and_checked_as_in_the_app(qapp, browser, tmp_path):
    browser.open(page_of(quiz(), tmp_path, "--answers"), PHONE)
    for text in (
        "0,25",
        "1/8",
        "25%",
        "10,000",
        "−1.5e2",
        "1 1/2",
        "1/0",
        "",
        "x",
        "3.",
        "1,234.5",
    ):
        assert browser.value(f"JSON.stringify(typedValue({json.dumps(text)}))") == json.dumps(
            typed_value(text)
        ).removesuffix(".0")
    browser.enter("#step-2 input", "7")
    assert "between 1,000 and 2,000" in browser.visible("#step-2 .hint")[0]
    browser.enter("#step-2 input", "8")
    assert browser.visible("#step-2 .answer .text") == ["1234.5"]
    browser.enter("#step-2 input", "1,234")
    assert browser.visible("#step-2 .verdict") == ["✓ Right"]


@needs_chromium
def test_a_hostile_page_runs_and_loads_nothing_of_its_author_s(qapp, browser, tmp_path):
    browser.open(page_of(hostile_lesson(), tmp_path, "--answers"), LAPTOP)
    assert browser.visible("h1") == [HOSTILE]
    assert not browser.faults


@needs_chromium
def test_without_scripts_every_stage_can_be_read(browser, penalty):
    browser.open(penalty, PHONE, scripts=False)
    n_stages = sum(len(step.snapshots) for step in course_lesson("penalty").steps)
    assert len(browser.visible(".stage")) == n_stages
