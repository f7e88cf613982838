import pytest

import slrtools as slr


def test_shift_and_linear_combination_give_moments_and_reject_unequal_lengths():
    assert slr.combinations.shift(3, mean=1, variance=4) == (4, 4)
    assert slr.combinations.linear_combination([2, -1], [1, 5], [4, 9]) == (-3, 25)
    with pytest.raises(slr.InputError, match="lengths differ"):
        slr.combinations.linear_combination([2, -1], [1, 5, 6], 1)
