import numpy as np
import pytest
from scipy import stats

import slrtools as slr

X = np.array([1, 2, 2, 3, 5, 8, 9, 14.0])
MODEL = slr.Model(intercept=1, slope=2, sigma=3)


def test_model_matches_normal_distribution_and_matrix_covariance():
    assert list(MODEL.mean([0, 2])) == [1, 5]
    assert list(MODEL.variance([0, 2])) == [9, 9]
    assert MODEL.pdf(4, x=2) == pytest.approx(stats.norm(5, 3).pdf(4))
    assert list(MODEL.standardized_errors([0, 2], [4, -1])) == [1, -2]
    assert MODEL.log_likelihood([0, 2], [4, -1]) == pytest.approx(
        stats.norm(0, 3).logpdf([3, -6]).sum()
    )
    assert stats.kstest(MODEL.sample([2] * 2000, seed=0), MODEL.given(2).cdf).pvalue > 0.001
    design = np.column_stack([np.ones(len(X)), X])
    assert MODEL.covariance(X) == pytest.approx(9 * np.linalg.inv(design.T @ design))
