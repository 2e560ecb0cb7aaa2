"""The worksheets in real R, beside the same work in Python."""
# ruff: noqa: E501

import json
import subprocess

import pytest

from course_tools.exercises.notebooks import solved_text
from course_tools.exercises.r_worksheet import r_cells, r_files
from course_tools.exercises.source import ExerciseSource
from course_tools.sources import BOOK, EXERCISES
from course_tools.storage import write_files
from exercises_lib.checking import PlotTask

pytestmark = pytest.mark.r

PPV = "true_positives / (true_positives + false_positives)"
BEST = 'unlist(tail(coords(curve, "best", best.method = "youden", ret = wanted), 1))'
# The task, old and new text in its R solution, and the mistake that Python names for the same work.
EDITS = {
    "predictive_values": [
        ("ppv", PPV, "sensitivity / (sensitivity + 1 - specificity)", "prevalence_ignored"),
        ("ppv", " * (1 - prevalence)", "", "share_left_out"),
        ("ppv", PPV, f"100 * {PPV}", "100 times too large"),
        ("ppv", PPV, f"round({PPV}, 2)", "If you rounded"),
        ("ppv", PPV, f"cat({PPV})", "prints but returns nothing"),
        ("ppv", PPV, "sensitivity", "That is `sensitivity`"),
        ("ppv", PPV, "0.3", "the same for every input"),
        ("ppv", "sensitivity * prevalence", "0.997 * prevalence", "does not use the `sensitivity`"),
        ("ppv", PPV, "no_such_name", "object 'no_such_name' not found"),
        ("npv", "(1 - sensitivity)", "sensitivity", "complement_of_sensitivity"),
        ("settings", "(sensitivity, specificity, settings),", "(specificity, sensitivity, settings),", "rates_swapped"),
        ("settings", "  data.frame(", "  settings <- settings[1]\n  data.frame(", "only the first"),
        ("settings", "  data.frame(", "  data.frame(row.names = NULL, place = names(settings),", None),
        ("settings", "  data.frame(", "  return(sapply(names(settings), simplify = FALSE, \\(n) c(ppv = calculate_ppv(sensitivity, specificity, settings[n]), npv = calculate_npv(sensitivity, specificity, settings[n]))))\n  data.frame(", None),
    ],
    "roc_pr": [
        ("auroc", "0.5 *", "0 *", "ties_as_losses"),
        ("auroc", "lead > 0", "lead < 0", "other_class"),
        ("auroc", "  mean(", "  return(as.numeric(auc(y, score)))\n  mean(", "from scratch"),
        ("auroc", "  mean((lead > 0) + 0.5 * (lead == 0))", "  sens <- function(x) mean(x[, ])\n  auc <- sens((lead > 0) + 0.5 * (lead == 0))\n  auc", None),
        ("areas", "average_precision_vec", "pr_auc_vec", "trapezoid"),
        ("youden", "tail(", "head(", None),
        ("youden", BEST, f"p <- {BEST}; p[1] <- p[2] + p[3] - 1; p", "j_returned"),
    ],
    "fairness": [
        ("aurocs", "area(TRUE)", "mean(sapply(split(seq_along(y), group), area))", "mean_as_overall"),
        ("rates", ">=", ">", "strict_threshold"),
        ("rates", "tapply(among, group, sum)", "sum(among)", "whole_cohort_denominator"),
        ("flags", "mean)", "sum) / sum(score >= threshold)", "share_of_flags"),
        ("flags", "sapply(split(score >= threshold, group), mean)", "aggregate(list(n = score, rate = score >= threshold), list(group = group), mean)", None),
        ("gap", '["A", ]))', '["A", ]), na.rm = TRUE)', "undefined_skipped"),
    ],
}  # fmt: skip


def run_r(folder, *pieces):
    """What each piece of code prints."""
    between = "\ncat('\\n<next>\\n')\n"
    (folder / "run.R").write_text(f"pdf(NULL)\n{between.join(pieces)}\n", encoding="utf-8")
    command = [BOOK / ".conda-r" / "bin" / "Rscript", "--vanilla", "--encoding=UTF-8", "run.R"]
    done = subprocess.run(
        command,
        cwd=folder,
        capture_output=True,
        encoding="utf-8",
        env={"LANG": "C.UTF-8", "PATH": "/usr/bin:/bin"},
    )
    assert done.returncode == 0, done.stderr
    return done.stdout.split("<next>")


@pytest.mark.parametrize("name", EDITS)
def test_r_passes_the_solutions_and_names_the_mistakes(name, tmp_path):
    exercise = ExerciseSource(EXERCISES / name)
    write_files(tmp_path, files := r_files(exercise))
    assert b"SOLUTION" not in b"".join(files.values())
    solutions = {key: solved_text(cell) for key, cell in r_cells(exercise).items()}
    tasks = {k: task for k, task in exercise.checks.tasks.items() if not isinstance(task, PlotTask)}

    def attempt(task, old="", new=""):
        assert old in solutions[task]
        code = solutions[task].replace(old, new).rpartition("}")[0] + "}"
        return f"local({{{code}\ncheck({json.dumps(task)}, {tasks[task].function})}})"

    first = next(iter(tasks))
    blank, hints, _, *said = run_r(
        tmp_path,
        files[f"{name}.R"].decode(),
        f'hint("{first}"); hint("{first}")',
        "\n".join(solutions.values()),
        *map(attempt, tasks),
        *(attempt(*edit[:3]) for edit in EDITS[name]),
    )
    assert blank.count("Not answered yet") == len(tasks) and "not checked in R" in blank
    assert hints.count(tasks[first].hints[0]) == 2 and hints.count(tasks[first].hints[1]) == 1
    for task, text in zip(tasks.values(), said, strict=False):
        assert text.strip() == f"✓ {task.name}: correct on {len(task.visible())} visible cases."
    for (task, _, new, expected), text in zip(EDITS[name], said[len(tasks) :], strict=True):
        assert text.strip()[0] == "✓✗"[bool(expected)], (new, text)
        known = {mistake.name: mistake for mistake in tasks[task].mistakes}
        if expected in known:
            in_python = tasks[task].judge(known[expected].implementation, None).mistakes
            named = {m.explanation for m in known.values() if m.explanation in text}
            assert known[expected].explanation in named <= {m.explanation for m in in_python}, text
        elif expected:
            assert expected in text, text
