import re
from pathlib import Path

import pytest

import svmstudio
from svmstudio.workbench.words.glossary import glossary, mentions


def found(text, **options):
    return [(text[m.start : m.end], m.key) for m in mentions(text, **options)]


def test_the_longest_spelling_wins_in_any_number_and_case():
    assert found("Support vectors make a support vector machine.") == [
        ("Support vectors", "support-vector"),
        ("support vector machine", "svm"),
    ]


def test_a_letter_is_a_term_only_on_its_own_and_unless_it_names_a_class():
    assert found("Click for CΣξ, off the cuff") == [("C", "C"), ("ξ", "slack")]
    assert found("Class C is small", user_names=("A", "B", "C")) == []


def test_some_symbols_are_terms_only_in_a_formula():
    assert found("x·x′ + r") == []
    keys = [key for _, key in found("x·x′ + r", in_formula=True)]
    assert keys == ["x", "dot-product", "x", "coef0"]


def test_no_spelling_belongs_to_two_terms():
    spellings = [name for term in glossary().values() for name in (*term.names, *term.symbols)]
    assert len(spellings) == len(set(spellings))


@pytest.mark.parametrize("term", glossary().values(), ids=list(glossary()))
def test_a_definition_is_short_and_in_sentences(term):
    assert term.text.endswith(".") and len(term.text) < 260


def test_every_term_that_the_source_names_is_defined():
    source = "".join(p.read_text("utf-8") for p in Path(svmstudio.__file__).parent.rglob("*.py"))
    named = set(re.findall(r'\bterm="([^"]+)"', source))
    assert len(named) > 25 and named <= set(glossary())
