from itertools import combinations

import pytest

from svmstudio.workbench.drawing.theme import SYMBOLS, THEMES, mixed
from tests.support.colour_vision import VISIONS, contrast, difference

for_everyone = pytest.mark.parametrize(
    ("theme", "vision"),
    [(theme, vision) for theme in THEMES.values() for vision in VISIONS],
    ids=lambda each: getattr(each, "name", each),
)


@pytest.mark.parametrize("vision", ["protanopia", "deuteranopia"])
def test_the_simulation_confuses_red_with_green(vision):
    assert difference("#c04000", "#607000", vision) < difference("#c04000", "#607000", "normal") / 3


@for_everyone
@pytest.mark.parametrize(("n_classes", "distance"), [(3, 20), (5, 15)])
def test_the_first_classes_the_accent_and_the_ink_stay_apart(theme, vision, n_classes, distance):
    pairs = combinations([*theme.classes[:n_classes], theme.accent, theme.ink], 2)
    assert not [pair for pair in pairs if difference(*pair, vision) < distance]


@for_everyone
def test_text_can_be_read_on_every_background(theme, vision):
    texts = theme.ink, theme.muted, theme.accent, theme.warning, theme.success
    backgrounds = theme.paper, theme.window, theme.hover, mixed(theme.paper, theme.accent, 0.09)
    pairs = [(text, background) for text in texts for background in backgrounds]
    assert not [pair for pair in pairs if contrast(*pair, vision) < 4.5]


@for_everyone
def test_the_first_classes_stand_out_from_the_paper(theme, vision):
    assert min(contrast(colour, theme.paper, vision) for colour in theme.classes[:5]) >= 3


@pytest.mark.parametrize("theme", THEMES.values(), ids=THEMES)
def test_every_class_has_a_symbol_of_its_own(theme):
    assert len(set(SYMBOLS)) == len(theme.classes)
