import pytest

from course_tools.exercises.code import Kind, bound_names, checks_in, statements
from course_tools.grading.dependencies import Dependencies


def test_names_are_read_past_magics_and_syntax_errors():
    assert bound_names("%%time\nimport a.b, c as d\ndef f(x):\n    y = 1") == {"a", "d", "f"}
    assert bound_names("what (\ndef f(x):\n    return [\n1,\n]\n") == {"f"}
    assert bound_names("(" * 5000) == set()


def test_a_statement_keeps_its_own_text_and_line():
    source = "\né = 1; b = 2  # two\n\n@wrap\ndef f():\n    return '''\nx'''\nf();"
    assert [(s.line, s.text) for s in statements(source)] == [
        (2, "é = 1"),
        (2, "b = 2  # two"),
        (4, "@wrap\ndef f():\n    return '''\nx'''"),
        (8, "f();"),
    ]
    assert [(s.line, s.kind) for s in statements(f"oops (\n{source}")] == [
        (1, Kind.UNPARSABLE),
        (3, Kind.OTHER),
        (3, Kind.OTHER),
        (5, Kind.DEFINITION),
        (9, Kind.OTHER),
    ]
    assert [s.line for s in statements("\n\n!ls\nx = 1")] == [3, 4]


def test_checks_are_found_however_they_are_quoted():
    assert checks_in("check( \"a\",f )\ncheck('b', g, seed=1)\nprint('c', h)") == {
        "a": "f",
        "b": "g",
    }


@pytest.mark.parametrize(
    ("line", "matters"),
    [
        ("x['a'] = 1", True),
        ("x.update(a=1)", True),
        ("fill(x)", True),
        ("y += 1", True),
        ("for y in []: pass", True),
        ("set_y()", True),
        ("from absent import *", True),
        ("import absent", False),
        ("z = x + 1", False),
        ("np.log(0)", False),
        ("print(helper(1))", False),
    ],
)
def test_what_an_answer_could_depend_on(line, matters):
    given = "import np\ndef helper(z): return z\ndef set_y():\n    global y\n    y = 2\n"
    code = statements(f"{given}y = 1\nx = np.f(helper(y))\n{line}")
    assert (code[-1] in Dependencies(code).of(["x"])) == matters
