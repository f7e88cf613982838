"""nbgrader's own exchange: COURSE/inbound/STUDENT+HOMEWORK+TIME[+RANDOM]/FILES."""

from contextlib import suppress
from pathlib import Path, PurePosixPath

from slrtools.course.diagnostics import Code, DiagnosticError
from slrtools.course.lms.adapter import LmsAdapter
from slrtools.course.lms.archive import IncomingAttempt, apply_limits, scan_members
from slrtools.course.lms.matching import MatchContext
from slrtools.course.roster import to_directory_name, to_id_key
from slrtools.course.storage.attempts import Attempt
from slrtools.course.timestamps import parse_timestamp
from slrtools.errors import UserError


class ExchangeAdapter(LmsAdapter):
    name, description = "exchange", "the exchange"
    has_submission_times = True

    def scan_directory(self, path: Path, context: MatchContext) -> list[IncomingAttempt]:
        """``path`` may be ``inbound``, its course's directory or the whole exchange."""
        candidates = (path.resolve(), path / "inbound", *path.glob("*/inbound"))
        found = [each for each in candidates if each.name == "inbound" and each.is_dir()]
        if len(found) > 1:
            courses = ", ".join(str(directory.parent) for directory in found)
            raise UserError(f"{path} is an exchange with several courses. Name one of: {courses}.")
        if not found:
            return []
        inbound, incoming = found[0], dict[str, IncomingAttempt]()
        directories = [each for each in inbound.iterdir() if f"+{context.homework}+" in each.name]
        members = scan_members(directories, inbound)
        for member in apply_limits(inbound, members, context.course.settings.limits):
            name, *parts = member.path.parts
            if name not in incoming:
                incoming[name] = IncomingAttempt(self._parse_attempt(inbound / name, context), [])
            incoming[name].members.append((PurePosixPath(*parts or [name]), member))
        if not incoming:
            raise UserError(f"Nobody has submitted {context.homework} to {inbound} yet.")
        return list(incoming.values())

    def _parse_attempt(self, directory: Path, context: MatchContext) -> Attempt:
        login, _, rest = directory.name.partition(f"+{context.homework}+")
        time_text = rest.partition("+")[0]
        attempt = Attempt(origin=self.name, sender=login, path=directory.name)
        with suppress(ValueError):
            attempt.submission_time = parse_timestamp(time_text, context.course.settings.zone)
        # Anyone can submit under another's login, but cannot choose who owns the directory.
        with suppress(KeyError, NotImplementedError, OSError):
            attempt.owner = directory.owner()
        return attempt

    def get_attempt_key(self, attempt: Attempt) -> str:
        return attempt.path

    def match_student(self, attempt: Attempt, context: MatchContext) -> str:
        roster, sender, owner = context.roster, to_id_key(attempt.sender), to_id_key(attempt.owner)
        ids, owners = roster.by_id.get(sender, set()), roster.by_id.get(owner, set())
        if owners and owner != sender and not owners & ids:
            students = roster.format_alternatives(owners)
            raise DiagnosticError(Code.SENT_FROM_OTHER_ACCOUNT.create(students=students))
        if context.is_enrolment_open and not ids:
            return to_directory_name(attempt.sender)
        return context.require_unique(ids, Code.SENDER_NOT_ON_ROSTER.create(sender=attempt.sender))
