"""Say what an experiment has found. The window, the command and the report use the same words."""

import numpy as np

from svmstudio.base.wording import listed
from svmstudio.data.writers.experiment_tables import quantity_text
from svmstudio.scene.document.experiment import ROWS, ExperimentTable, Judge, Quantity, is_lowest
from svmstudio.scene.document.scene import Scene
from svmstudio.scene.validation.varying import setting_text, symbol_of, typed_text
from svmstudio.workbench.words.phrases import joined


def verdict(table: ExperimentTable) -> tuple[str, str]:
    """Return a headline, and the sentences that qualify it."""
    experiment, judged, best = table.experiment, table.judged, table.best_rows
    settings, details = experiment.settings, [table.method]
    if judged is None or not best:
        return _training_headline(table), " ".join([*details, *_failures(table)])
    by_tests, row = experiment.judge == Judge.TESTS, best[0]
    kind = "test" if by_tests else "validation"
    kind = kind if judged in (Quantity.TEST, Quantity.VALIDATION) else f"weighted {kind}"
    error, name = quantity_text(table, judged, row), setting_text(experiment, settings[row])
    if len(settings) == 1:
        return f"With {name}, the {kind} error is {error}", table.method
    if experiment.names == (ROWS,):
        return _learning_headline(table, kind), " ".join([*details, *_failures(table)])
    headline = f"{name} has the lowest {kind} error, {error}"
    if len(best) == len(settings):
        headline = f"Every setting has the same {kind} error, {error}"
    elif len(best) > 1:
        ties = [setting_text(experiment, settings[each]) for each in best[1:]]
        ties = [f"({each})" for each in ties] if len(experiment.names) > 1 else ties
        details.insert(0, f"It ties with {listed(ties, 3)}.")
    if Quantity.WINS in table.columns and len(best) < len(settings):
        wins = table.columns[Quantity.WINS]
        winner = row if wins[row] == wins.max() else int(wins.argmax())
        who = "It" if winner == row else f"But {setting_text(experiment, settings[winner])}"
        rank = "which is the most" if np.sum(wins == wins.max()) == 1 else "and none wins more"
        details.insert(
            0, f"{who} wins {wins[winner]:,.0f} of the {experiment.repeats:,} repeats, {rank}."
        )
    if by_tests:
        details.append("If you choose by that error, it is no longer an estimate for new cases.")
    elif Quantity.TEST not in table.columns and len(best) < len(settings):
        details.append("The lowest of several errors is partly luck, so new cases may have more.")
    return headline, " ".join([*details, *_failures(table)])


def _ends(table: ExperimentTable, quantity: Quantity) -> tuple[int, int]:
    solved = np.flatnonzero(np.isfinite(table.columns[quantity]))
    return int(solved[0]), int(solved[-1])


def _training_headline(table: ExperimentTable) -> str:
    errors, experiment = table.columns[Quantity.TRAINING], table.experiment
    lowest = np.flatnonzero(is_lowest(errors)).tolist()
    error = quantity_text(table, Quantity.TRAINING, lowest[0])
    if len(lowest) == len(errors):
        return f"The training error is {error}"
    name = setting_text(experiment, experiment.settings[lowest[0]])
    return f"{name} {'has' if len(lowest) == 1 else 'shares'} the lowest training error, {error}"


def _learning_headline(table: ExperimentTable, kind: str) -> str:
    judged, sizes = table.judged, table.experiment.varied[0].values
    assert judged is not None
    first, last = _ends(table, judged)
    return (
        f"From {typed_text(sizes[first])} training rows to {typed_text(sizes[last])}, the {kind} "
        f"error goes from {quantity_text(table, judged, first)} to "
        f"{quantity_text(table, judged, last)}"
    )


def _failures(table: ExperimentTable) -> list[str]:
    return [f"Some models are left out. {table.failure}"] if table.failure else []


def used_tests_warning(scene: Scene) -> str:
    """Say that the test error is no estimate, if settings were compared by it."""
    if not (scene.tests and scene.recipe.compared_on_tests):
        return ""
    names = joined([symbol_of(name) for name in scene.recipe.compared_on_tests])
    return (
        f"These test points were used to compare values of {names}, so this is no longer an "
        "estimate for new cases. For that, test on other points."
    )
