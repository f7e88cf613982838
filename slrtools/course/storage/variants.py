"""``frozen/HW.json``: the private record of the variants that students were given."""

from typing import Literal

import msgspec

from slrtools.course.directory import Course
from slrtools.course.serialization import read_record
from slrtools.homework.variants import Variant


class FrozenVariants(msgspec.Struct, kw_only=True):
    format: Literal[1] = 1
    edition: str
    """A short digest of the data, also written in the released notebook."""
    seed: str
    key_digest: str = msgspec.field(name="proved")
    """A digest of the keys as they were when release last validated them."""
    questions: dict[str, str]
    """The grade id of each question's test cell."""
    variants: list[Variant]


def read_frozen_variants(course: Course, homework: str) -> FrozenVariants | None:
    return read_record(course.get_variants_path(homework), FrozenVariants)
