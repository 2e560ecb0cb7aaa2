from course_tools.sandbox.limits import GradingLimits
from course_tools.sandbox.session import Session


def run(pool, *cells, **limits):
    with Session(pool, {"given.txt": b"given"}, GradingLimits(**limits)) as session:
        return [session.run(cell) for cell in cells]


def printed(result):
    return "".join(output.get("text", "") for output in result.outputs).strip()
