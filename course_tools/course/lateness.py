"""What late work costs, by the course's own nbgrader policy."""

import logging

from nbgrader.coursedir import CourseDirectory
from nbgrader.preprocessors import AssignLatePenalties

_SILENT = logging.Logger("nbgrader", logging.CRITICAL)


def late_penalty(directory: CourseDirectory, student: str, score: float, seconds: float) -> float:
    policy = AssignLatePenalties(config=directory.config, log=_SILENT)
    policy.init_plugin()
    penalty = policy.plugin_inst.late_submission_penalty(student, score, seconds)
    return float(min(max(penalty or 0, 0), score))
