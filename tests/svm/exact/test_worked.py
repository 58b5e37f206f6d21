"""Worked solutions are exact, agree with other solvers, and say only what is true."""

import json
import math
import re
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from svmstudio.app.cli.main import main
from svmstudio.base import InputError, run_to_end
from svmstudio.data.scene_files.scenes import scene_file
from svmstudio.scene.engine.frame_at import frame_at
from svmstudio.scene.engine.run import SolveMode, SolverRun
from svmstudio.svm.exact import page
from svmstudio.svm.exact.notation import square_root
from svmstudio.svm.exact.problem import exact_problem, zeros
from svmstudio.svm.exact.solution_page import solution_page
from svmstudio.svm.exact.solving import ExactSolution, smo_step, solve
from svmstudio.svm.exact.steps_page import steps_page
from svmstudio.svm.kernels import Linear, Polynomial
from svmstudio.svm.machines.training import train
from svmstudio.views.explain.maths.exercises import exercise
from tests.support.scenes import scene_of

THREE = "u,v,class\n0,0,-1\n3,0,1\n0,7,1\n"
TWO = "u,v,class\n1,1,-1\n3,2,1\n"
XOR = "u,v,class\n-1,-1,1\n1,1,1\n-1,1,-1\n1,-1,-1\n"
QUADRATIC = "--kernel poly --degree 2 --gamma 1 --coef0 1"


@pytest.fixture
def worked(tmp_path, capsys):
    def worked(content, flags="", status=0):
        (path := tmp_path / "points.csv").write_text(content, encoding="utf-8")
        assert main(["worked", str(path), *flags.split()]) == status
        output = capsys.readouterr()
        return output.err if status else output.out

    return worked


@pytest.mark.parametrize(
    ("content", "flags", "alpha", "b", "dual", "w"),
    [
        (THREE, "-C inf", "116/441 2/9 2/49", "-1", "116/441", "2/3 2/7"),
        (THREE, "", "116/441 2/9 2/49", "-1", "116/441", "2/3 2/7"),
        (THREE, "-C 0.2", "1/5 49/290 9/290", "-151/290", "719/2900", "147/290 63/290"),
        (XOR, f"{QUADRATIC} -C inf", "1/8 1/8 1/8 1/8", "0", "1/4", None),
        (XOR, f"{QUADRATIC} -C 0.1", "1/10 1/10 1/10 1/10", "0", "6/25", None),
        (XOR, "-C 0.1", "1/10 1/10 1/10 1/10", "0", "2/5", "0 0"),
        ("u,class\n-1/3,a\n1/2,b\n4,b\n", "-C inf", "72/25 72/25 0", "-1/5", "72/25", "12/5"),
        (XOR, "-C 1/3", "1/3 1/3 1/3 1/3", "0", "4/3", "0 0"),
        (TWO, "-C inf", "2/5 2/5", "-11/5", "2/5", "4/5 2/5"),
        (TWO, "-C inf --offset absorbed", "10/3 3/2", "-11/6", "29/12", "7/6 -1/3"),
        (TWO, "-C inf --offset none", "18 7", "0", "25/2", "3 -4"),
        (
            "u;class\n0,1;a\n0,4;b\n",
            "-C inf --scale standard",
            "200/9 200/9",
            "-5/3",
            "200/9",
            "20/3",
        ),
        ("u,v,w,class\n0,0,0,a\n1,1,1,b\n", "--kernel poly -C inf", "2 2", "-1", "2", None),
    ],
)
def test_known_answers_come_out_in_fractions(worked, content, flags, alpha, b, dual, w):
    expected = {"alpha": alpha.split(), "b": b, "dual_objective": dual}
    assert json.loads(worked(content, f"{flags} --json")) == expected | (
        {"w": w.split()} if w else {}
    )


def test_the_page_has_every_part(worked):
    text = worked(THREE, "-C inf")
    for part in ("− ½(9α₂² + 49α₃²)", "9α₂ + b = 1", "(2/3)x₁ + (2/7)x₂ − 1", "2/‖w‖ = 21√58/58"):
        assert part in text
    assert text.count("✓") == 3 and "f(x) = x₁x₂" in worked(XOR, f"{QUADRATIC} -C inf")


def test_latex_is_ascii_and_keeps_names_as_text(worked):
    text = worked(THREE.replace(",-1", ",\\input{x}_50%$").replace(",1\n", ",b&c\n"), "--latex")
    assert r"\frac{116}{441}" in text and r"\frac{21\sqrt{58}}{58}" in text and text.isascii()
    assert text.startswith(r"\documentclass") and text.endswith("\\end{document}\n")
    assert r"\textbackslash{}input\{x\}\_50\%\$" in text and r"b\&c" in text
    grid = page.Grid([["x"], [page.Words("<b>")]])
    assert "&lt;b&gt;" in page.rich_text([grid], "grey", {}, lambda text, _: text, 40, 300)


@pytest.mark.parametrize(
    ("content", "flags", "cause"),
    [
        (XOR, "-C inf", "cannot separate"),
        (XOR, "--kernel rbf", "linear and polynomial"),
        (XOR, "--model nu-svc", "Choose the model svc"),
        (XOR, "--kernel poly --coef0 -1", "negative constant"),
        (XOR + "5,5,2\n6,5,2\n", "", "exactly two classes"),
        (XOR + "5,,1\n", "--fill-missing", "would not be exact"),
        (XOR + "0.123456789,1,1\n", "--kernel poly --degree 90", "thousands of digits"),
        (XOR + "2,3,1\n" * 17, "", "at most 20 points, and there are 21"),
        (XOR, "--json --latex", "not allowed with"),
    ],
)
def test_what_has_no_exact_answer_is_refused_with_the_reason(worked, content, flags, cause):
    assert cause in worked(content, flags, status=2)


def test_a_scene_brings_its_own_model(worked):
    scene = scene_of([[0, 0], [1, 1]], [0, 1], kernel=Polynomial(2, 0.5, 1.0), C=math.inf)
    assert json.loads(worked(scene_file(scene).decode(), "--json"))["alpha"] == ["2/3", "2/3"]


def random_scene(seed, **changes):
    """Points on a small grid, which are often collinear or the same."""
    rng = np.random.default_rng(seed)
    size = rng.integers(2, 10)
    options = {
        "kernel": [Linear(), Polynomial(2, 0.5, 1.0), Polynomial(3, 1.0, 0.0)][rng.integers(3)],
        "C": rng.choice([0.1, 1, 7.5, math.inf]).item(),
        "offset": rng.choice(["free", "free", "absorbed", "none"]).item(),
        "class_weight": [None, "balanced", {0: 2.5}][rng.integers(3)],
    }
    return scene_of(rng.integers(-4, 5, (size, 2)) / 2, np.arange(size) % 2, **options | changes)


def value_of(formula, symbols):
    """Evaluate one side of a written equation, in fractions."""
    python = re.sub("[²³]", lambda match: f"**{'²³'.index(match[0]) + 2}", formula)
    python = python.replace("−", "-").replace("½", "(1/2)")
    python = re.sub(r"(?<=[\d)₀-₉])(?=[αxb(])", "*", python)
    python = re.sub(r"[αx][₀-₉]+|b", lambda match: f"({symbols[match[0]]})", python)
    return eval(re.sub(r"\d+", r"Fraction(\g<0>)", python), {"Fraction": Fraction})


@given(st.integers(0, 10**6))
def test_any_small_problem_agrees_with_the_solver_and_its_written_equations_hold(seed):
    scene = random_scene(seed)
    problem = exact_problem(scene.data, scene.options)
    try:
        peer = run_to_end(train(scene.data, scene.options, exact=True)).solutions[0]
    except InputError:
        with pytest.raises(InputError, match="cannot separate"):
            run_to_end(solve(problem))
        return
    solution = run_to_end(solve(problem))
    assert all(type(value) is Fraction for value in (*solution.alpha, solution.b, solution.dual))
    assert solution.dual == solution.norm_squared / 2 + solution.slack_cost
    assert float(solution.dual) == pytest.approx(peer.objective, rel=1e-6)
    f = solution.margins * problem.y
    np.testing.assert_allclose(f.astype(float), peer.values, atol=1e-4)

    symbols = {f"α{'₁₂₃₄₅₆₇₈₉'[k]}": value for k, value in enumerate(solution.alpha)}
    symbols |= {"b": solution.b, "x₁": problem.points[0, 0], "x₂": problem.points[0, 1]}
    blocks, n_checked = solution_page(solution), 0
    for line in (line for block in blocks for line in getattr(block, "lines", ())):
        sides = [{"D": str(solution.dual), "f(x)": str(f[0])}.get(s, s) for s in line.split(" = ")]
        values = [value_of(side, symbols) for side in sides if not re.search("[Σw,≥≤√]", side)]
        assert len(set(values)) <= 1, line
        n_checked += len(values) > 1
    assert n_checked >= 4
    assert page.latex([*blocks, *steps_page(problem)]).isascii()


def test_a_wrong_answer_is_not_called_optimal():
    scene = scene_of([[0, 0], [3, 0], [0, 7]], [0, 1, 1], kernel=Linear())
    solution = run_to_end(solve(exact_problem(scene.data, scene.options)))
    nearly = solution.alpha + np.array([1, 1, 0]) * Fraction(1, 10**30)
    assert solution.is_optimal and not ExactSolution(solution.problem, nearly).is_optimal


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("offset", ["free", "absorbed", "none"])
def test_the_written_steps_are_the_solver_s_own(seed, offset):
    points = np.random.default_rng(seed).normal(0, 1, (7, 2)).round(2)
    scene = scene_of(
        points, np.arange(7) % 2, kernel=Linear(), solver="second-order", offset=offset
    )
    problem, alpha = exact_problem(scene.data, scene.options), zeros(7)
    run = SolverRun(scene, SolveMode.INSTANT, {})
    run_to_end(run.to_end())
    for number in (1, 2):
        alpha = smo_step(problem, alpha).after
        real = run_to_end(frame_at(run, scene, run.timeline(number, False))).report.alpha
        np.testing.assert_allclose(alpha.astype(float), real, atol=1e-9)


def test_a_step_is_written_out_with_its_numbers():
    scene = scene_of([[0, 0], [3, 0], [0, 7]], [0, 1, 1], kernel=Linear(), C=0.2)
    text = page.plain_text(steps_page(exact_problem(scene.data, scene.options)))
    for part in ("Choose points 2 and 1", "9 + 0 − 2·0", "t = g/h = 2/9", "bound at t = 1/5"):
        assert part in text


@given(st.integers(0, 10**5), st.integers(1, 10**4))
def test_a_square_root_squares_back(numerator, denominator):
    match = re.fullmatch(
        r"(\d*)(?:√(\d+))?(?:/(\d+))?", square_root(Fraction(numerator, denominator))
    )
    top, radicand, bottom = (int(part or 1) for part in match.groups())
    assert Fraction(top, bottom) ** 2 * radicand == Fraction(numerator, denominator)
    assert all(radicand % factor**2 for factor in range(2, 400))


@pytest.mark.parametrize("number", range(1, 10))
def test_an_exercise_is_always_the_same_and_has_tidy_answers(number):
    scene = run_to_end(exercise(number))
    assert scene_file(scene) == scene_file(run_to_end(exercise(number)))
    solution = run_to_end(solve(exact_problem(scene.data, scene.options)))
    assert not (scene.points % 1).any() and 0 in solution.alpha
    assert max(value.denominator for value in (*solution.alpha, *solution.w, solution.b)) <= 10
