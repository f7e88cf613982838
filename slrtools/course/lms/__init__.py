"""Everything that is particular to one LMS. To add one, write an adapter and list it here."""

from slrtools.course.lms.adapter import LmsAdapter
from slrtools.course.lms.canvas import CanvasAdapter
from slrtools.course.lms.exchange import ExchangeAdapter
from slrtools.course.lms.generic import GenericAdapter
from slrtools.course.lms.moodle import MoodleAdapter
from slrtools.errors import UserError

ADAPTERS: list[LmsAdapter] = [MoodleAdapter(), CanvasAdapter(), ExchangeAdapter(), GenericAdapter()]
"""In the order of detection. The last must stay last: it accepts any download and class list."""


def get_adapter(name: str) -> LmsAdapter:
    for adapter in ADAPTERS:
        if adapter.name == name:
            return adapter
    raise UserError(f"This course has files from {name}. Upgrade slrtools to read them.")
