import numpy as np
import pandas as pd


def solve(data, fit):
    x, y = data.temperature, data.distance
    line, fahrenheit = fit(x, y), fit(32 + 1.8 * x, y)
    frame = pd.DataFrame({"x": x, "y": y})
    ax = frame.plot.scatter("x", "y", xlabel=r"$^\circ$C", ylabel="Range in kilometres")
    ax.axline((0, line.b0), slope=line.b1)
    deviations = frame - frame.mean()
    sums = frame.cov() * 11
    bus = np.outer([data.bus_x_sd, data.bus_y_sd], [data.bus_x_sd, data.bus_y_sd])
    return {
        "rule-score": sum((y - np.polyval([data.rule_slope, data.rule_intercept], x)) ** 2),
        "derivative": "2*a1*x^2 + 2*a0*x - 2*x*y",
        "mean-score": "It is the same line, whatever the data.",
        "working": deviations.assign(xx=lambda d: d.x**2, xy=lambda d: d.x * d.y).head(3),
        "sxx": sums.x.x,
        "sxy": sums.x.y,
        "slope": line.b1,
        "intercept": line.b0,
        "plot": ax,
        "residuals": line.e,
        "function": lambda x, y: (fit(x, y).b0, fit(x, y).b1),
        "tomorrow": np.polyval([line.b1, line.b0], data.forecast),
        "fahrenheit": fahrenheit.b1,
        "unchanged": ["The residuals", "The correlation r", "The fitted distance for each day"],
        "bus-slope": data.bus_r * bus[0, 1] / bus[0, 0],
    }
