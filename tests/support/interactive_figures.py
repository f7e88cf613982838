"""One example of each interactive figure, and functions that read a figure in a page."""

from functools import cache

import numpy as np

import slrtools as slr
from slrtools.plots import interactive
from slrtools.plots.interactive.scene import ChoiceControl, Slider

STACKLOSS_FIT = slr.fit("stackloss ~ airflow", data=slr.datasets.load("stackloss"))
TEN_POINT_FIT = slr.fit("y ~ x", data=slr.datasets.load("ten_points"))
MPG_FIT = slr.fit("hwy ~ displ", data=slr.datasets.load("mpg"))
SAMPLE_X = np.linspace(1, 10, 20)

FIGURE_ARGUMENTS = {
    "conditional_distribution": (),
    "normal_curves": (),
    "fit_by_hand": (TEN_POINT_FIT,),
    "repeated_samples": (SAMPLE_X, 2, 0.5, 1.5),
    "sum_of_squares": (TEN_POINT_FIT,),
    "bands": (MPG_FIT,),
    "line_failures": (),
    "drag_a_point": (STACKLOSS_FIT,),
    "likelihood": (TEN_POINT_FIT,),
    "bernoulli_likelihood": (),
}


@cache
def get_figure(name):
    return getattr(interactive, name)(*FIGURE_ARGUMENTS[name])


def build_document(*figures, theme="light"):
    """Build an HTML page that contains `figures`."""
    background = "#131416; color: white" if theme == "dark" else "white"
    return (
        f'<!doctype html><html lang="en" data-theme="{theme}"><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width"><title>Figures</title>'
        f'<body style="margin: 16px; background: {background}"><main><h1>Figures</h1>'
        f"{'<br>'.join(figure.html for figure in figures)}</main></body></html>"
    )


def sample_states(scene, random_count):
    """Return the states with all controls at their minimum and maximum, and seeded random ones."""
    rng = np.random.default_rng(0)
    grids = {}
    for control in scene.controls:
        if isinstance(control, Slider):
            grids[control.name] = control.grid.tolist()
        elif isinstance(control, ChoiceControl):
            grids[control.name] = range(len(control.options))
        else:
            grids[control.name] = range(control.step_count + 1)
    extremes = [{name: grid[index] for name, grid in grids.items()} for index in (0, -1)]
    return extremes + [
        {name: grid[rng.integers(len(grid))] for name, grid in grids.items()}
        for _ in range(random_count)
    ]


def get_readouts(page):
    labels, numbers = (page.locator(tag).all_inner_texts() for tag in ("dt", "dd"))
    return dict(zip(labels, numbers, strict=True))


def get_message(page):
    return " ".join(page.locator(".message p").first.inner_text().split())
