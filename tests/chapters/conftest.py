import os
from pathlib import Path

import pytest

from course_tools.book.render import render_book


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """The real book, rendered once. Its users share the xdist group "site"."""
    if rendered := os.environ.get("BOOK_SITE"):  # Saves the render while you work on a test.
        return Path(rendered).resolve()
    return render_book(tmp_path_factory.mktemp("site")).parent


@pytest.fixture(scope="session")
def served(site, serve):
    """The book on a static host, below the host's root as on GitHub Pages."""
    return f"{serve(site.parent)}{site.name}/"
