"""The JSON value of a plot answer. tests/assignments covers many more ways to draw one."""

import matplotlib.pyplot as plt
import pandas as pd

from slrtools.homework.answers import parse_answer


def test_plot_has_same_value_from_matplotlib_and_pandas():
    frame = pd.DataFrame({"dose": [1.0, 2, 3], "yield": [4.0, 6, 5]})
    figure, ax = plt.subplots()
    lines = ax.plot(frame["dose"], frame["yield"], "o")
    ax.set(xlabel="dose", ylabel="yield")
    expected = {"points": [frame.to_numpy().tolist()], "lines": []}
    expected |= {"x_label": "dose", "y_label": "yield"}
    for value in (ax, figure, lines, (figure, ax), frame.plot.scatter("dose", "yield")):
        assert parse_answer(value, "plot") == {"value": expected}
    plt.close("all")
