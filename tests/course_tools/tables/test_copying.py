import openpyxl
import pytest
from openpyxl.styles import Font

from course_tools.errors import CourseError
from course_tools.tables import read_table, write_csv


@pytest.fixture
def copy(tmp_path):
    def copy(data, changes, **options):
        (tmp_path / "in.csv").write_bytes(data)
        table = read_table(tmp_path / "in.csv", expect=["id"])
        table.write_copy(tmp_path / "out.csv", changes, **options)
        assert (tmp_path / "in.csv").read_bytes() == data
        return (tmp_path / "out.csv").read_bytes()

    return copy


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_every_other_byte_is_kept(copy, encoding):
    sheet = 'Marks\r\n\r\nid;name;mark;max\r\n007;"Díaz;\r\nJosé";{};10,00\r\n\r\n012; Li ;3;10,00'
    assert copy(sheet.format("").encode(encoding), {(0, 2): 8.5}) == sheet.format("8,5").encode(
        encoding
    )


@pytest.mark.parametrize("mark", ["\ufeff", ""], ids=["marked", "unmarked"])
@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_the_byte_order_and_its_mark_are_kept(copy, encoding, mark):
    sheet = mark + "id\tname\tmark\r\n007\tJosé Díaz\t{}\r\n"
    assert copy(sheet.format("").encode(encoding), {(0, 2): 8}) == sheet.format(8).encode(encoding)


def test_new_columns_and_blanks(copy):
    changes = {(0, 2): 2, (1, 1): None}
    assert copy(b"id,a\n1\n2,x\n", changes, new_columns=["b"]) == b"id,a,b\n1,,2\n2,,\n"


def test_a_decimal_comma_in_a_comma_separated_file_is_quoted(copy):
    assert copy(b'id,a,max\n1,,"10,00"\n', {(0, 1): 2.5}) == b'id,a,max\n1,"2,5","10,00"\n'


@pytest.mark.parametrize("text", ["=1+1", "+A1", "-A1", "@SUM(A1)", " =1"])
def test_text_never_becomes_a_formula(copy, text):
    assert copy(b"id,a\n1,\n", {(0, 1): text}) == f"id,a\n1,'{text}\n".encode()


def test_text_that_the_encoding_cannot_hold_is_not_lost(copy):
    assert copy("id,a\né,\n".encode("cp1252"), {(0, 1): "李"}).decode("utf-8-sig") == "id,a\né,李\n"


def test_a_workbook_keeps_its_formats_formulas_and_other_sheets(tmp_path):
    book = openpyxl.Workbook()
    for row in (["Marks"], ["id", "mark", "total"], [7, None, "=B3*2"]):
        book.active.append(row)
    book.active["A1"].font, book.active["A3"].number_format = Font(bold=True), "000"
    book.create_sheet("Notes")["A1"] = "keep"
    book.save(tmp_path / "in.xlsx")
    table = read_table(tmp_path / "in.xlsx", expect=["id"])
    table.write_copy(tmp_path / "out.xlsx", {(0, 1): 8.5, (0, 3): "=1+1"}, new_columns=["note"])

    copy = openpyxl.load_workbook(tmp_path / "out.xlsx")
    cells = [(cell.value, cell.data_type) for cell in copy.active[3]]
    assert cells == [(7, "n"), (8.5, "n"), ("=B3*2", "f"), ("=1+1", "s")]
    assert (copy.active["D2"].value, copy["Notes"]["A1"].value) == ("note", "keep")
    assert copy.active["A1"].font.bold and copy.active["A3"].number_format == "000"


def test_a_new_table_opens_safely_in_a_spreadsheet(tmp_path):
    path = tmp_path / "new folder" / "grades.csv"
    write_csv(path, ["id", "note", "mark"], [("007", 'Zoë; "late"', 8.5), ("012", "=1+1", -1)])
    written = 'id,note,mark\r\n"007","Zoë; ""late""",8.5\r\n"012","\'=1+1",-1\r\n'
    assert path.read_bytes() == written.encode("utf-8-sig")


def test_a_failed_write_leaves_nothing_behind(tmp_path):
    (tmp_path / "in.csv").write_bytes(b"id\n1\n")
    (tmp_path / "folder").mkdir()
    with pytest.raises(CourseError, match="Cannot write"):
        read_table(tmp_path / "in.csv").write_copy(tmp_path / "folder", {})
    assert sorted(path.name for path in tmp_path.iterdir()) == ["folder", "in.csv"]
