"""What a released notebook imports: the student's data, and the parsing of answers.

This package has no access to expected answers; ``slrtools.marking`` holds those.
"""

from slrtools.homework.notebook import Homework
from slrtools.homework.variants import Data, normalize_student_id

__all__ = ["Data", "Homework", "normalize_student_id"]
