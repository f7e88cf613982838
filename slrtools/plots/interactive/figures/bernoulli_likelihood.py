"""An interactive figure of the binomial probability and the Bernoulli likelihood."""

import numpy as np
from scipy.special import binom

from slrtools.formulas import likelihood, mle
from slrtools.formulas.inputs import InputError
from slrtools.plots.interactive.figure import InteractiveFigure
from slrtools.plots.interactive.figures.common import build_axis
from slrtools.plots.interactive.scene import (
    Button,
    DragHandle,
    Panel,
    Readout,
    Scene,
    SceneElement,
    Slider,
)
from slrtools.plots.interactive.values import BinIndex, Frames, Text, select_text

MAX_TRIAL_COUNT = 100
MESSAGE = select_text(
    BinIndex("theta_offset", [-0.005, 0.005]),
    "If θ were {theta}, we would expect fewer than {successes} successes. A larger θ makes the "
    "data more likely.",
    "This is the top of the curve. The data are most likely when θ is the share of successes, "
    "{successes} / {trials}.",
    "If θ were {theta}, we would expect more than {successes} successes. A smaller θ makes the "
    "data more likely.",
)


def bernoulli_likelihood(
    successes: int = 12, trials: int = 20, *, description: str = ""
) -> InteractiveFigure:
    """Show the probability of each outcome and the likelihood, with a slider for θ.

    Parameters
    ----------
    successes : int, default 12
        The observed number of successes, from 1 to ``trials - 1``.
    trials : int, default 20
        The number of trials, at most 100.
    description : str, optional
        Alternative text for screen readers, in place of the default text.

    Returns
    -------
    InteractiveFigure
        The figure, which a notebook displays.
    """
    estimate = mle.bernoulli(successes=successes, n=trials)
    if trials > MAX_TRIAL_COUNT or successes in (0, trials):
        raise InputError(
            f"This figure takes up to {MAX_TRIAL_COUNT} trials, with at least one success and one "
            "failure."
        )
    theta = Slider("theta", "Chance of success θ", 0.01, 0.99, 98, round(0.75 * estimate.theta, 2))
    counts = np.arange(int(trials) + 1)
    likelihoods = np.array(
        [likelihood.bernoulli_likelihood(theta.grid, int(k), trials) for k in counts]
    ).T
    probabilities = binom(trials, counts) * likelihoods
    relative_likelihood = likelihoods[:, int(successes)] / estimate.likelihood

    outcome_elements = [
        SceneElement(
            "rectangles",
            "guide",
            counts - 0.4,
            0,
            counts + 0.4,
            "probabilities",
            width=0,
            opacity=0.5,
        ),
        SceneElement(
            "rectangles",
            "residual",
            successes - 0.4,
            0,
            successes + 0.4,
            "probability",
            width=0,
            label="What was seen",
        ),
    ]
    likelihood_elements = [
        SceneElement(
            "area",
            "explained",
            theta.grid,
            0,
            y2=relative_likelihood,
            opacity=0.15,
            label="Likelihood",
        ),
        SceneElement("segments", "residual", "theta", 0, "theta", "relative_likelihood", width=4),
    ]
    scene = Scene(
        title="Which θ makes the data most likely?",
        prompt=f"There were {successes} successes in {trials} trials. Move θ to make that bar as "
        "tall as it can be.",
        description=description
        or "Two panels. The first shows the probability of each number of successes for one θ, "
        "with the observed number picked out. The second shows the likelihood against θ, which "
        f"peaks at {estimate.theta:.3g}.",
        panels=[
            Panel(
                build_axis("Number of successes", np.array([-0.6, trials + 0.6])),
                build_axis(
                    "Probability, for this θ",
                    np.array([0, 2 * probabilities[:, int(successes)].max()]),
                ),
                outcome_elements,
            ),
            Panel(
                build_axis("θ", np.array([0, 1])),
                build_axis("Likelihood, against its maximum", np.array([0, 1.1])),
                likelihood_elements,
                [DragHandle("theta", "relative_likelihood", "residual", x_slider="theta")],
            ),
        ],
        controls=[theta],
        buttons=[
            Button(
                "Show the maximum", updates={"theta": theta.grid[theta.find_index(estimate.theta)]}
            )
        ],
        readouts=[
            Readout(f"Probability of {successes}", Text("{probability}"), "residual"),
            Readout("Log-likelihood ℓ", Text("{log_likelihood}"), "explained"),
            Readout(
                "L / its maximum",
                Text("{relative_likelihood}"),
                "explained",
                fraction="relative_likelihood",
            ),
        ],
        message=MESSAGE,
        values={
            "probabilities": Frames(probabilities, ["theta"]),
            "probability": Frames(probabilities[:, int(successes)], ["theta"]),
            "relative_likelihood": Frames(relative_likelihood, ["theta"]),
            "log_likelihood": Frames(
                likelihood.bernoulli_log_likelihood(theta.grid, successes, trials), ["theta"]
            ),
            "theta_offset": Frames(
                theta.grid - theta.grid[theta.find_index(estimate.theta)], ["theta"]
            ),
            "successes": successes,
            "trials": trials,
        },
        decimals={"theta": 2, "probability": 4, "relative_likelihood": 3, "log_likelihood": 2},
    )
    return InteractiveFigure(scene)
