import errno
import sys
from pathlib import Path

import pytest

from course_tools import storage
from course_tools.errors import CourseError


@pytest.fixture
def sheet(tmp_path):
    (tmp_path / "grades.csv").write_text("good")
    yield tmp_path / "grades.csv"
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"grades.csv": "good"}


def test_a_full_disk_leaves_the_good_file(sheet, full_disk):
    with full_disk(), pytest.raises(CourseError, match="grades.csv: No space left on device.$"):
        storage.write(sheet, "a longer file")


def test_a_file_that_excel_holds_open_is_named(sheet, monkeypatch):
    def refuse(*_):
        raise PermissionError(errno.EACCES, "Access is denied")

    if sys.platform != "win32":  # Only Windows refuses to replace an open file.
        monkeypatch.setattr(Path, "replace", refuse)
    with sheet.open(), pytest.raises(CourseError, match="grades.csv: .* open in Excel"):
        storage.write(sheet, "new")
