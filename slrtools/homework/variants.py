"""The variants of a homework's data, their JSON encoding, and their assignment to student ids."""

import base64
import hashlib
import json
import lzma
import unicodedata
from dataclasses import dataclass, field
from types import SimpleNamespace
from typing import Any

import numpy as np
import pandas as pd


class Data(SimpleNamespace):
    """The values of one variant, as attributes: ``data.x``, ``data.y`` and so on."""


@dataclass(frozen=True)
class Variant:
    """One version of a homework. A value whose name starts with ``_`` is private to the keys."""

    values: dict[str, Any]
    options: dict[str, list[str]] = field(default_factory=dict)
    """For each choice question, its options in display order."""

    def to_data(self) -> Data:
        """Return a new copy of ``values``, which the caller may mutate."""
        return Data(**{name: from_json_value(value) for name, value in self.values.items()})

    def to_public(self) -> "Variant":
        """Return this variant without its private values."""
        values = {name: value for name, value in self.values.items() if not name.startswith("_")}
        return Variant(values, self.options)


def to_json_value(value: Any) -> Any:
    """Convert a number, string, array or DataFrame to a JSON value."""
    if isinstance(value, pd.DataFrame):
        names = [value.index.name, value.columns.name]
        index = None if value.index.equals(pd.RangeIndex(len(value))) else value.index.tolist()
        columns = [[label, column.tolist()] for label, column in value.items()]
        return {"columns": columns, "index": index, "names": names}
    array = np.asarray(value)
    if array.dtype.kind not in "biufU":
        raise TypeError(f"data may be numbers, text, arrays or DataFrames, not {value!r}")
    return array.tolist()


def from_json_value(value: Any) -> Any:
    """Invert ``to_json_value``. A list becomes an array."""
    if isinstance(value, dict):
        frame = pd.DataFrame(dict(value["columns"]), index=value["index"])
        frame.index.name, frame.columns.name = value["names"]
        return frame
    return np.array(value) if isinstance(value, list) else value


def encode_variants(variants: list[Variant]) -> str:
    """Encode the public part of ``variants`` as one line of compressed JSON in Base64."""
    text = json.dumps([vars(variant.to_public()) for variant in variants], separators=(",", ":"))
    return base64.b64encode(lzma.compress(text.encode())).decode()


def decode_variants(encoded: str) -> list[Variant]:
    """Invert ``encode_variants``."""
    return [Variant(**fields) for fields in json.loads(lzma.decompress(base64.b64decode(encoded)))]


def normalize_student_id(student_id: object) -> str:
    """Return ``student_id`` in NFKC form, case-folded and without whitespace."""
    return "".join(unicodedata.normalize("NFKC", str(student_id)).casefold().split())


def compute_stable_hash(*parts: object) -> int:
    """Hash ``parts`` to a 128-bit integer that is the same on every machine and version."""
    return int.from_bytes(hashlib.sha256(json.dumps(parts).encode()).digest()[:16])


def compute_variant_index(homework: str, student_id: object, variant_count: int) -> int:
    """Return the index of the variant that ``student_id`` selects.

    The hash includes ``homework``, so two ids that collide in one homework rarely do in the next.
    """
    return compute_stable_hash(homework, normalize_student_id(student_id)) % variant_count
