"""Everything that a student needs for one exercise, as a zip or in a folder."""

import platform
from functools import cache
from importlib import metadata
from pathlib import Path

import nbformat

import exercises_lib
from exercises_lib.checking.grader import PACKAGES

from ..storage import write, write_files
from .archive import zipped
from .notebooks import student_notebook
from .source import ExerciseSource, find_exercises

_READ_ME = """\
Unzip this folder, open {name}.ipynb in Jupyter, and run its cells from the top.

Keep the other files beside the notebook: they hold the checks and the data.
You need Python 3.10 or later, and a few packages:

    pip install jupyterlab {packages}
    jupyter lab
{why}
If this is an assignment, hand in {name}.ipynb alone.
"""
_PACKAGES = "numpy scipy pandas statsmodels scikit-learn matplotlib"
_WHY_VERSIONS = """
Grading uses these versions, with Python {python} and no network. If they will not
install, leave out the == and the numbers; code can then behave a little differently.
"""


@cache
def grading_versions() -> dict[str, str]:
    """The versions here, in the form in which a check saves a student's."""
    installed = (found for name in PACKAGES.values() for found in metadata.distributions(name=name))
    versions = {found.name.lower(): found.version for found in installed}
    return {"python": platform.python_version(), **versions}


def practice_files(exercise: ExerciseSource) -> dict[str, bytes]:
    notebook = nbformat.writes(student_notebook(exercise)).encode()
    return {f"{exercise.name}.ipynb": notebook, **exercise.student_files()}


def _supporting_files(name: str, versions: dict[str, str] | None = None) -> dict[str, bytes]:
    library = Path(exercises_lib.__file__).parent
    packages, why = _PACKAGES, ""
    if versions:
        packages = " ".join(f"{key}=={at}" for key, at in versions.items() if key != "python")
        why = _WHY_VERSIONS.format(python=versions["python"])
    files = {"README.txt": _READ_ME.format(name=name, packages=packages, why=why).encode()}
    for path in sorted(library.rglob("*")):
        if path.is_file() and "__pycache__" not in path.parts:
            files[path.relative_to(library.parent).as_posix()] = path.read_bytes()
    return files


def write_zip(
    target: Path, name: str, files: dict[str, bytes], versions: dict[str, str] | None = None
) -> None:
    """A zip of one folder, `name`: the given files and a copy of the library."""
    everything = files | _supporting_files(name, versions)
    write(target, zipped({f"{name}/{path}": data for path, data in everything.items()}))


def write_practice(folder: Path) -> tuple[list[str], list[str]]:
    """The exercises written, and those left alone because their notebook was already there."""
    written, kept = [], []
    for exercise in find_exercises():
        home = folder / exercise.name
        if (home / f"{exercise.name}.ipynb").exists():
            kept.append(exercise.name)
            continue
        # The notebook goes last, so that an interrupted copy is finished by the next run.
        files = practice_files(exercise) | _supporting_files(exercise.name)
        write_files(home, dict(reversed(files.items())))
        written.append(exercise.name)
    return written, kept
