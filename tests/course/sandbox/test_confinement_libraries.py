"""seaborn and scikit-learn in the confined sandbox."""

import numpy as np
import pytest
from scipy import stats

from tests.course.sandbox.helpers import get_result_value

pytestmark = pytest.mark.slow

X = np.arange(12.0)
Y = 2 * X + 3 * np.sin(X)
SETUP_CELL = f"import pandas as pd\ndf = pd.DataFrame(dict(x={X.tolist()}, y={Y.tolist()}))"


def get_stderr(results):
    outputs = [output for result in results for output in result.outputs]
    return [output["text"] for output in outputs if output.get("name") == "stderr"]


def test_scikit_learn_fits_without_warnings_when_confined(runner):
    results = runner.run_cells(
        [
            SETUP_CELL,
            "from sklearn.linear_model import LinearRegression\n"
            "from sklearn.metrics import r2_score\n"
            "model = LinearRegression().fit(df[['x']], df.y)\n"
            "[float(model.coef_[0]), float(r2_score(df.y, model.predict(df[['x']])))]",
            "from sklearn.model_selection import cross_val_score, train_test_split\n"
            "scores = cross_val_score(LinearRegression(), df[['x']], df.y, cv=3, n_jobs=2)\n"
            "[len(scores), *map(len, train_test_split(df, test_size=4))]",
            # KMeans limits its BLAS threads through threadpoolctl.
            "from sklearn.cluster import KMeans\n"
            "sorted(KMeans(2).fit([[0], [2], [10], [12]]).cluster_centers_.ravel().tolist())",
        ]
    )
    expected = stats.linregress(X, Y)
    assert get_result_value(results[1]) == pytest.approx([expected.slope, expected.rvalue**2])
    assert get_result_value(results[2]) == [3, 8, 4]
    assert get_result_value(results[3]) == [1, 11]
    assert get_stderr(results) == []


def test_seaborn_draws_inline_when_confined(runner):
    plots = [
        "sns.regplot(df, x='x', y='y', n_boot=10)",
        "sns.relplot(df, x='x', y='y')",
        "import seaborn.objects as so\nso.Plot(df, x='x', y='y').add(so.Dot())",
    ]
    results = runner.run_cells([f"{SETUP_CELL}\nimport seaborn as sns\nsns.set_theme()", *plots])
    assert all(result.finished for result in results)
    assert all("image/png" in result.outputs[-1]["data"] for result in results[1:])
    assert get_stderr(results) == []
