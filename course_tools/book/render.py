"""Render the book with Quarto."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from ..errors import CourseError
from ..exercises.browser_site import build_site, exercise_files
from ..sources import BOOK

# Set in Quarto's environment, and so in each chapter's kernel.
NO_SOLUTIONS = "BEYOND_ACCURACY_NO_SOLUTIONS"
WITH_SITE = "BEYOND_ACCURACY_WITH_SITE"
# The website's folder of exercises that run in a browser.
SITE = "exercises"
PDF = "beyond-accuracy.pdf"
# A folder with this file in it holds an earlier render, which may be replaced.
_OUR_SITE = "site_libs/quarto-contrib/book*/page.js"


class QuartoMissing(CourseError):
    pass


def render_book(out: Path, *, pdf: bool = False, solutions: bool = True) -> Path:
    """Render into `out`, and return the file to open."""
    quarto = shutil.which("quarto")
    if quarto is None:
        raise QuartoMissing(
            "The book needs Quarto 1.9 or later, which is not on the PATH. Get it from "
            "https://quarto.org/docs/get-started/ or with `conda install -c conda-forge quarto`."
        )
    out = out.resolve()
    if out.exists() and not out.is_dir():
        raise CourseError(f"{out} is a file. Give --out a folder.")
    if not pdf:
        _refuse_other_files(out, solutions)
    # A clean copy each time: nothing from another edition can find its way into this one.
    with tempfile.TemporaryDirectory(prefix="book-") as scratch:
        stage = Path(scratch)
        _copy_sources(stage)
        variables = {**os.environ, "QUARTO_PYTHON": sys.executable}
        variables[NO_SOLUTIONS] = "" if solutions else "1"
        variables[WITH_SITE] = "" if pdf else "1"
        variables.pop("MPLBACKEND", None)
        result = subprocess.run(
            [quarto, "render", "--to", "typst" if pdf else "html"],
            cwd=stage,
            env=variables,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
        )
        if result.returncode:
            ending = re.sub(r"\x1b\[[\d;]*m", "", "\n".join(result.stdout.splitlines()[-30:]))
            raise CourseError(f"Quarto could not render the book. It ended with:\n{ending}")
        out.mkdir(parents=True, exist_ok=True)
        if pdf:
            return Path(shutil.copy(stage / "_book" / PDF, out / _pdf_name(solutions)))
        build_site(stage / "_book" / SITE, _handouts(stage / "_book"))
        _replace_site(stage / "_book", out)
    return out / "index.html"


def _handouts(book: Path) -> dict[str, bytes]:
    files: dict[str, bytes] = {}
    for path in book.glob("chapters/generated/*.zip"):
        files |= exercise_files(path.stem, path.read_bytes())
    return files


def _pdf_name(solutions: bool) -> str:
    return PDF if solutions else PDF.replace(".pdf", "-no-solutions.pdf")


def _copy_sources(stage: Path) -> None:
    for name in ("_quarto.yml", "index.qmd"):
        shutil.copy(BOOK / name, stage)
    leftovers = shutil.ignore_patterns("generated", "*_files", "*.html", "*.quarto_ipynb*")
    shutil.copytree(BOOK / "chapters", stage / "chapters", ignore=leftovers)


def _refuse_other_files(out: Path, solutions: bool) -> None:
    ours = {PDF, _pdf_name(False)}
    others = [entry for entry in out.glob("*") if entry.name not in ours and entry.name[0] != "."]
    if others and not any(out.glob(_OUR_SITE)):
        raise CourseError(
            f"{out} holds other files, such as {others[0].name}. Choose a new folder."
        )
    if not solutions and (out / PDF).exists():
        raise CourseError(f"{out / PDF} has the solutions in it. Move it, or choose a new folder.")


def _replace_site(site: Path, out: Path) -> None:
    """Replace the site's own files and folders, and leave the rest (a CNAME, a .git) alone."""
    for entry in site.iterdir():
        if entry.is_dir() and (out / entry.name).exists():
            shutil.rmtree(out / entry.name)
        shutil.move(entry, out / entry.name)
