"""Versioned files. A record is a struct whose ``format`` field defaults to the version written."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from slrtools.errors import UserError

Record = TypeVar("Record")


class CorruptFileError(UserError):
    """A stored file that no release of slrtools could have written."""


def read_record(
    path: Path,
    record_type: type[Record],
    remedy: str = "Restore it from a backup.",
    decode: Callable[..., Any] = msgspec.json.decode,
) -> Record | None:
    """Return the record in ``path``, or None if there is no such file.

    An earlier format that fails validation is first given to ``record_type.migrate(document)``.
    """
    try:
        text = path.read_text(encoding="utf-8-sig")
        try:
            record: Record = decode(text, type=record_type)
        except msgspec.ValidationError:
            document, latest = decode(text, type=dict), _get_latest_format(record_type)
            require_known_format(path, document.get("format"), latest)
            migrate = getattr(record_type, "migrate", None)
            if not migrate or document.get("format") not in range(1, latest):
                raise
            record = msgspec.convert(migrate(document) | {"format": latest}, record_type)
    except FileNotFoundError:
        return None
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise CorruptFileError(f"{path} cannot be used: {error}. {remedy}") from error
    return record


def encode_record(record: msgspec.Struct) -> bytes:
    """Encode ``record`` in the latest format, whichever format it was read from."""
    latest = msgspec.structs.replace(record, format=_get_latest_format(type(record)))
    return msgspec.json.format(msgspec.json.encode(latest), indent=1)


def require_known_format(path: Path, version: object, latest_version: int = 1) -> None:
    if isinstance(version, int) and version > latest_version:
        raise UserError(f"{path} is in a newer format. Upgrade slrtools to read it.")


def _get_latest_format(record_type: Any) -> int:
    fields = msgspec.structs.fields(record_type)
    return int(next((field.default for field in fields if field.name == "format"), 1))
