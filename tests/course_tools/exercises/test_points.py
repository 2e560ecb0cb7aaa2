from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from course_tools.exercises.points import state_points


def test_the_prose_takes_its_points_from_the_cells():
    def worth(points):
        return new_code_cell(metadata={"nbgrader": {"grade": True, "points": points}})

    def cells(total, part, first, second, last):
        return [
            new_markdown_cell(f"# Title\nThis exercise is worth {total}. Rates (5 points) differ."),
            new_markdown_cell(f"## Part ({part})\n### One ({first})"),
            worth(1),
            new_markdown_cell(f"### Two ({second}, marked by hand)"),
            worth(0.5),
            worth(2),
            new_markdown_cell(f"## Last ({last})"),
            worth(4),
        ]

    notebook = new_notebook(cells=cells(*["2 points"] * 5))
    state_points(notebook)
    right = cells("7.5 points", "3.5 points", "1 point", "2.5 points", "4 points")
    assert [cell.source for cell in notebook.cells] == [cell.source for cell in right]
