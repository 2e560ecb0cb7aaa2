"""Download, grade, mark, sheet and return, for every system.

Each system is simulated from its published formats, and none of this code is the product's.
"""

import csv
import io
import re
import zipfile
from dataclasses import dataclass

import nbformat
import pytest

from course_tools.lms import SYSTEMS, read_roster
from tests.course_tools.classroom import LAB, course_command, grade_download, lab_work

# s1 is right, s2 wrong, s3 is not marked yet, and s4 hands nothing in.
PEOPLE = {1: "One", 2: "Twö", 3: "Three", 4: "Four"}
COMMENT = "=1+1 <b>Say</b> over how long, & for whom."


@dataclass
class Simulated:
    """`{n}` is a student's number. `recipient` finds that number in a returned file's name."""

    head: str
    row: str
    files: list[str]
    recipient: str
    comments: str = ""
    more: tuple[str, ...] = ()

    def sheet(self, marks=()):
        marks = dict(marks)
        rows = [self.row.format(n=n, last=PEOPLE[n], mark=marks.get(n, "")) for n in PEOPLE]
        return "\r\n".join([self.head, *rows, ""])


LMS = {
    "Canvas": Simulated(
        "Student,ID,SIS User ID,SIS Login ID,Section,lab (7),Current Score\r\n"
        "    Points Possible,,,,,100.00,(read only)",
        '"{last}, Simulated",10{n},s{n},sim{n},A,{mark},',
        ["{lower}simulated_10{n}_900{n}_my work.ipynb"],
        r"\D*_10(\d)_900\1_.*\.ipynb",
    ),
    "Moodle": Simulated(
        "Identifier,Full name,ID number,Email address,Status,Grade,Maximum grade,"
        "Grade can be changed,Last modified (grade),Feedback comments",
        "Participant 5{n},Simulated {last},s{n},s{n}@example.org,Submitted,{mark},100.00,Yes,-,",
        ["Simulated {last}_5{n}_assignsubmission_file/my work.ipynb"],
        r"[^_]*_5(\d)_assignsubmission_file/feedback\.html",
        "Feedback comments",
    ),
    "Blackboard": Simulated(
        "Last Name,First Name,Username,Student ID,Last Access,Availability,"
        "lab [Total Pts: 100 Score] |77,Grading Notes,Notes Format,Feedback to Learner,"
        "Feedback Format",
        "{last},Simulated,s{n},,2024-09-20,Yes,{mark},,,,",
        [
            f"Week_1_s{{n}}_attempt_2024-09-20-22-35-0{{n}}{end}"
            for end in ("_my work.ipynb", ".txt")
        ],
        r"s(\d)\.html",
        "Feedback to Learner",
    ),
    "Brightspace": Simulated(
        "OrgDefinedId,Username,Last Name,First Name,lab Points Grade <Numeric MaxPoints:100 "
        "Weight:10>,End-of-Line Indicator",
        "#s{n},#sim{n},{last},Simulated,{mark},#",
        ["50{n}-77 - Simulated {last} - Sep 20, 2024 103{n} PM/my work.ipynb"],
        r"50(\d)-77 - Simulated \w+ - Sep 20, 2024 103\1 PM/[^/]+",
        more=("index.html",),
    ),
}


def test_every_system_is_under_contract():
    assert {system.NAME for system in SYSTEMS} == set(LMS)


@pytest.mark.parametrize("name", LMS)
def test_marks_and_feedback_reach_the_students_who_earned_them(name, new_lab, pool, tmp_path):
    system, sheet = LMS[name], tmp_path / "sheet.csv"
    sheet.write_bytes(system.sheet().encode())
    course = new_lab(read_roster(sheet))
    files = dict.fromkeys(system.more, b"<html>")
    for n in (1, 2, 3):
        for pattern in system.files:
            path = pattern.format(n=n, last=PEOPLE[n], lower=PEOPLE[n].lower())
            record = f"Name: Simulated {PEOPLE[n]} (s{n})\nAssignment: Week_1\n".encode()
            work = lab_work(course, n != 2, f"Advice of number {n}. ```\n<script>")
            files[path] = record if path.endswith(".txt") else work
    found = grade_download(course, pool, files)
    assert [one.so_far for one in found.values()] == [8, 0, 8, 0]
    assert found["s4"].note == "" and not any(one.problems for one in found.values())

    assert "3 to mark" in course_command(course, "mark", LAB)
    marks = tmp_path / "marks.csv"
    marks.write_text(f'student_id,task,mark,comment\ns1,advice,1.5,"{COMMENT}"\ns2,advice,2,\n')
    assert "Took in 2 mark(s)" in course_command(course, "mark", LAB, "--from", marks)

    said = course_command(course, "export", "--sheet", sheet)
    filled = course.root / "sheet-filled.csv"
    assert filled.read_bytes().decode() == system.sheet({1: 95, 2: 20})
    assert "scaled from 10 points to the sheet's 100" in said and "yet for s3" in said
    assert ("--comments" in said) == bool(system.comments)
    if system.comments:
        course_command(course, "export", "--sheet", sheet, "--comments")
        first = filled.read_bytes()
        comments = [row[system.comments] for row in csv.DictReader(io.StringIO(first.decode()))]
        assert "9.5 of 10" in comments[0] and "&lt;b&gt;Say&lt;/b&gt; over" in comments[0]
        assert "Invert it" in comments[1] and comments[2:] == ["", ""]
        assert first.count(b"SMART_TEXT") == (2 if name == "Blackboard" else 0)
        sheet.write_bytes(first)
        course_command(course, "export", "--sheet", sheet, "--comments")
        assert filled.read_bytes() == first

    said = course_command(course, "return", LAB)
    assert name in said and "no final mark yet: s3" in said
    with zipfile.ZipFile(course.root / "returns" / f"{LAB}.zip") as returned:
        received = {
            int(re.fullmatch(system.recipient, path)[1]): returned.read(path).decode()
            for path in returned.namelist()
        }
    assert sorted(received) == [1, 2]
    for n, text in received.items():
        assert re.findall(r"Advice of number (\d)", text) == [str(n)]
    if name == "Canvas":
        nbformat.validate(notebook := nbformat.reads(received[1], 4))
        (text,) = [cell.source for cell in notebook.cells]
        assert "**9.5 of 10 points**" in text and f"```text\n{COMMENT}\n```" in text
        assert "````text\nAdvice of number 1. ```\n<script>\n````" in text
    else:
        assert "<b>9.5</b> of 10" in received[1] and "<script>" not in received[1]
