"""The encoding of variants, and their assignment to student ids."""

import numpy as np
import pandas as pd

from slrtools.homework.variants import (
    Variant,
    compute_variant_index,
    decode_variants,
    encode_variants,
    to_json_value,
)


def test_encoded_variant_round_trips_exactly_without_private_values():
    frame = pd.DataFrame({0: [0.1, 0.9], 1: [0.5, 0.5]}, index=pd.Index([-1, 1], name="y"))
    values = {"x": np.array([0.1 + 0.2, 1e-300]), "table": frame, "town": "Ayr", "_truth": 3}
    variant = Variant({name: to_json_value(value) for name, value in values.items()})
    (decoded,) = decode_variants(encode_variants([variant]))
    data = decoded.to_data()
    assert data.x.tolist() == [0.1 + 0.2, 1e-300]
    pd.testing.assert_frame_equal(data.table, frame)
    assert set(vars(data)) == {"x", "table", "town"}


def test_variant_index_ignores_case_and_whitespace_of_student_id():
    spellings = ("ab 123", " AB123", "Ab123")
    assert len({compute_variant_index("hw03", student_id, 128) for student_id in spellings}) == 1


def test_variant_index_collision_rate_is_below_one_percent():
    counts = np.bincount([compute_variant_index("hw03", f"s{index}", 128) for index in range(2000)])
    assert (counts * (counts - 1)).sum() / (2000 * 1999) < 0.01
