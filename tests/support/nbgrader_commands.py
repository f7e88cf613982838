"""nbgrader's command line, and the API behind formgrader's buttons."""

import subprocess
import sys

from nbgrader.apps.api import NbGraderAPI
from nbgrader.coursedir import CourseDirectory

from slrtools.course.config import load_config


def run_nbgrader(course, *arguments):
    command = [sys.executable, "-m", "nbgrader", *arguments]
    return subprocess.run(command, cwd=course.root, capture_output=True, encoding="utf-8")


def create_formgrader_api(course):
    config = load_config(course)
    return NbGraderAPI(CourseDirectory(config=config), config=config)
