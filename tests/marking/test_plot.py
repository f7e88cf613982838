"""The key for a plot, on matplotlib axes."""

import matplotlib.pyplot as plt
import numpy as np
import pytest
from matplotlib.figure import Figure

from slrtools.marking import Mistake, Plot
from tests.support.marking import mark_answer

ADDED = Mistake("added", "You added 2.")
X, Y = np.array([1.0, 2, 4, 7]), np.array([3.0, 6, 8, 16])
LINES = {"the line": lambda x: 1 + 2 * x}


@pytest.mark.parametrize(
    ("draw_plot", "credit"),
    [
        (lambda ax: (ax.scatter(X, Y), ax.plot(X, 1 + 2 * X)), 1),
        (lambda ax: (ax.plot(X[::-1], Y[::-1], "x"), ax.axline((0, 1), slope=2)), 1),
        (lambda ax: ([ax.scatter(*p) for p in zip(X, Y, strict=True)], ax.plot(X, 1 + 2 * X)), 1),
        (lambda ax: (ax.scatter(X, Y), ax.axhline(8)), 0.75),
        (lambda ax: (ax.scatter(X, Y), ax.plot(X, 1 + 2 * X), ax.set_xlabel("")), 0.75),
        (lambda ax: (ax.scatter(X[1:], Y[1:]), ax.plot(X, 1 + 2 * X)), 0),
        (lambda ax: ax.scatter(Y, X), 0),
        (lambda ax: (ax.plot(X, Y), ax.plot(X, 1 + 2 * X)), 0.75),
        (lambda ax: (ax.scatter(X, Y), ax.fill_between(X, 1 + 2 * X, 20)), 1),
        (lambda ax: (ax.scatter(X, Y), ax.fill_between(X[::-1], 1 + 2 * X[::-1])), 1),
        (lambda ax: (ax.scatter(X, Y), ax.fill_between(X, 2 * X, 2 + 2 * X)), 0.75),
        (lambda ax: (ax.scatter(X + 2, Y), ax.plot(X, 1 + 2 * X)), 0.5),
    ],
)
def test_plot_credit_depends_on_drawn_points_lines_and_labels(draw_plot, credit):
    figure, ax = plt.subplots()
    ax.set(xlabel="x", ylabel="y")
    draw_plot(ax)
    line = {"the line": lambda x: 1 + 2 * x}
    assert (
        mark_answer(Plot((X, Y), lines=line, minor_mistakes={ADDED: (X + 2, Y)}), ax).credit
        == credit
    )
    plt.close(figure)


@pytest.mark.parametrize(("label", "credit"), [("Range (KM)", 1), ("y", 0.75)])
def test_plot_deducts_credit_for_label_without_units(label, credit):
    figure, ax = plt.subplots()
    ax.set(xlabel="°C", ylabel=label)
    ax.scatter(X, Y)
    verdict = mark_answer(Plot((X, Y), units=("°", "km|kilomet")), ax)
    assert (verdict.credit, "units" in verdict.explanation) == (credit, credit < 1)
    plt.close(figure)


def test_plot_is_ambiguous_if_line_mistake_matches_expected_line():
    keys = [
        Plot((X, Y), lines={"the line": abs}, line_mistakes={ADDED: [lambda x, k=k: x + k]})
        for k in (0.001, 2)
    ]
    assert [bool(key.find_ambiguity(None)) for key in keys] == [True, False]


def create_axes():
    return Figure().add_subplot(xlabel="x", ylabel="y")


def test_plot_reports_mistake_that_adds_points_to_expected_points():
    kept_outlier = Mistake("outlier kept", "Leave out the outlier.")
    with_outlier = (np.append(X, 5), np.append(Y, 40))
    ax = create_axes()
    ax.scatter(*with_outlier)
    verdict = mark_answer(Plot((X, Y), mistakes={kept_outlier: with_outlier}), ax)
    assert (verdict.credit, verdict.mistakes) == (0, (kept_outlier,))


@pytest.mark.parametrize("wrong", [(X[1:], Y[1:]), (X, 1 + 2 * X)], ids=["subset", "on_line"])
def test_plot_applies_mistake_within_expected_plot_only_without_expected_points(wrong):
    mistake = Mistake("wrong points", "These are other points.")
    key = Plot((X, Y), lines=LINES, mistakes={mistake: wrong})
    ax = create_axes()
    ax.plot(X, 1 + 2 * X)
    ax.scatter(*wrong)
    assert mark_answer(key, ax).mistakes == (mistake,)
    ax.scatter(X, Y)
    assert mark_answer(key, ax).credit == 1
