"""The gradebook through nbgrader's own API, which is slow to import."""

from pathlib import Path

from nbgrader.api import Base, Gradebook
from nbgrader.dbutil import ALEMBIC_DIR
from sqlalchemy import URL, NullPool, create_engine
from sqlalchemy.exc import DBAPIError

from slrtools.course.directory import Course
from slrtools.course.storage.gradebook import create_gradebook_error, has_gradebook
from slrtools.course.storage.locking import lock_course
from slrtools.course.storage.transaction import FileTransaction


def get_database_url(path: Path) -> URL:
    """Return a URL object, since ``?`` or ``%`` in ``path`` would be misread in a string."""
    return URL.create("sqlite", database=str(path))


def open_gradebook(course: Course, course_id: str = "default_course") -> Gradebook:
    """Open the gradebook, creating it if there is none. Use the result in a ``with`` block."""
    with lock_course(course):
        try:
            if not has_gradebook(course):
                _create_gradebook(course)
            return Gradebook(get_database_url(course.gradebook_path), course_id)
        except DBAPIError as error:
            raise create_gradebook_error(course, error.orig) from error


def _create_gradebook(course: Course) -> None:
    """Create the schema here: nbgrader runs ``alembic`` from PATH, which may lack it."""
    from alembic.runtime.migration import MigrationContext
    from alembic.script import ScriptDirectory

    with FileTransaction(course.root) as transaction:
        transaction.stage_replacement(course.gradebook_path, path := transaction.create_temp_path())
        # Without a pool, the file is closed before it is renamed.
        with create_engine(get_database_url(path), poolclass=NullPool).begin() as connection:
            Base.metadata.create_all(connection)
            MigrationContext.configure(connection).stamp(ScriptDirectory(ALEMBIC_DIR), "head")
