"""Pyodide's own release, from npm, at the version that the JupyterLite kernel pins."""

import json
import re
import subprocess
import tarfile

import pytest
from jupyterlite_pyodide_kernel.constants import PYODIDE_VERSION


class Release:
    def __init__(self, folder):
        self.folder = folder
        self.lock = json.loads((folder / "pyodide-lock.json").read_bytes())
        self.packages = self.lock["packages"]

    def needed_for(self, *names):
        """These packages, and all that a browser would load with them."""
        found = {re.sub("[_.]", "-", name).lower() for name in names}
        return found.union(*(self.needed_for(*self.packages[name]["depends"]) for name in found))

    def pins(self, names):
        return [f"{name}=={self.packages[name]['version']}" for name in sorted(names)]


@pytest.fixture(scope="session")
def pyodide(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pyodide")
    subprocess.run(
        ["npm", "pack", "--silent", f"pyodide@{PYODIDE_VERSION}"], cwd=folder, check=True
    )
    with tarfile.open(next(folder.glob("*.tgz"))) as package:
        package.extractall(folder, filter="data")
    return Release(folder / "package")
