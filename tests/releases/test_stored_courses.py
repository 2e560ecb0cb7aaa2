"""A course folder that a release made gives the same grades in this one."""

import csv
import json
import tarfile
from pathlib import Path

import pytest
from typer.testing import CliRunner

from course_tools.cli import app

pytestmark = pytest.mark.xdist_group("releases")


@pytest.fixture(params=sorted(Path(__file__).parent.glob("*.tar.xz")), ids=lambda path: path.name)
def root(request, tmp_path, monkeypatch):
    with tarfile.open(request.param) as archive:
        archive.extractall(tmp_path, filter="data")
    monkeypatch.chdir(tmp_path / "course")
    return tmp_path / "course"


def course(*arguments):
    return CliRunner().invoke(app, arguments, catch_exceptions=False).output


def grades(root):
    with (root / "grades.csv").open(encoding="utf-8-sig") as file:
        return {(row[1], row[0]): row[2:5] for row in list(csv.reader(file))[1:]}


def exported(root):
    (root / "grades.csv").unlink()
    course("export")
    return {key: [score and float(score), *rest] for key, (score, *rest) in grades(root).items()}


def test_the_grades_are_the_same_without_regrading_and_after_it(root):
    then = {key: [score and float(score), *rest] for key, (score, *rest) in grades(root).items()}
    assert (then["capstone", "s1"][0], then["nnt", "s3"][0]) == (14.5, 1.5)
    codes = (root / "cohorts/capstone-codes.csv").read_bytes()
    assert exported(root) == then
    assert "Checked 4 new" in course("grade", "capstone")
    assert "Checked 5 new" in course("grade", "nnt")
    assert json.loads((root / "autograded/s1/nnt/grading.json").read_bytes())["format"] == 2
    assert exported(root) == then
    assert "A comment." in (root / "feedback/s1/capstone/capstone.html").read_text("utf-8")
    course("handout", "capstone")
    assert (root / "cohorts/capstone-codes.csv").read_bytes() == codes


def test_a_correction_outdates_the_findings_that_a_release_stored(root):
    checks = root / "exercises/nnt/checks.py"
    checks.write_text(checks.read_text("utf-8").replace("0.09", "0.08"), "utf-8")
    course("update", "--exercises", "exercises/nnt")
    now = exported(root)
    # s3's check has a manual mark.
    assert [now["nnt", id][0] for id in ("s1", "s2", "s3")] == ["", "", 1.5]
    course("grade", "nnt")
    assert exported(root)["nnt", "s1"][0] == 2.5
