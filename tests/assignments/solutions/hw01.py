from collections import Counter

import numpy as np
from scipy import integrate, optimize, stats


def law(column):
    return stats.rv_discrete(values=(column.index, column))


def every_train(values, counts):
    delays = np.repeat(values, counts)
    return delays.mean(), delays.var()


def branch_change(branch):
    before, after = law(branch[0]), law(branch[1])
    return {
        (True, False): "The mean changes, and the variance does not.",
        (False, True): "The variance changes, and the mean does not.",
        (True, True): "The mean and the variance both change.",
        (False, False): "The mean and the variance both stay the same.",
    }[abs(after.mean() - before.mean()) > 0.01, abs(after.var() - before.var()) > 0.01]


def solve(data, fit):
    laws = [law(data.table[x]) for x in range(3)]
    original = Counter(map(tuple, data.log))
    deviations = data.table.index.to_numpy() - laws[2].mean()

    def trains(crowd):
        return stats.geom(1 - crowd / data.limit)

    def over_waits(g):
        x, k = data.gap, data.k
        return integrate.quad(lambda y: g(y) * (k + 1) * (x - y) ** k / x ** (k + 1), 0, x)[0]

    mean_wait = over_waits(lambda y: y)
    return {
        "copies": [
            text
            for text, pairs in zip(data.copy_texts, data.copies, strict=True)
            if Counter(map(tuple, pairs)) == original
        ],
        "given-one": (data.counts / data.counts.sum())[1],
        "across": "A row takes one probability from each of three separate distributions.",
        "means": [one.mean() for one in laws],
        "working": [[d, d * d, d * d * p] for d, p in zip(deviations, data.table[2], strict=True)],
        "variances": [one.var() for one in laws],
        "board-score": sum((y - data.announced) ** 2 * p for y, p in data.table[1].items()),
        "lost": np.linalg.solve(
            [[1, 1], [2, 4]],
            [1 - data.p_early - data.p_on_time, data.worst_mean + 2 * data.p_early],
        ),
        "branch": branch_change(data.branch),
        "function": every_train,
        "boarding": trains(data.crowd).sf(data.train - 1) - trains(data.crowd).sf(data.train),
        "closing": optimize.brentq(lambda x: trains(x).mean() - data.target, 1, data.limit - 1),
        "long-wait": "(1 - t/x) * (1 - t/x)**k",
        "mean-wait": mean_wait,
        "wait-variance": over_waits(lambda y: (y - mean_wait) ** 2),
    }
