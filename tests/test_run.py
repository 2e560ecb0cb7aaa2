"""run.py, the one file that runs before there is an environment."""

import ast
import os
import shutil
import subprocess
import sys

import pytest
import yaml

import run


@pytest.mark.parametrize("name", ["environment.yml", "environment-r.yml"])
def test_reads_an_environment_file_as_yaml_would(name):
    listed = yaml.safe_load((run.ROOT / name).read_text())["dependencies"]
    pip = [each for entry in listed if isinstance(entry, dict) for each in entry["pip"]]
    assert run.read_specs(run.ROOT / name) == ([e for e in listed if isinstance(e, str)], pip)


def test_needs_only_the_standard_library_of_python_3_10():
    tree = ast.parse((run.ROOT / "run.py").read_text(), feature_version=(3, 10))
    imports = [node for node in ast.walk(tree) if isinstance(node, ast.Import | ast.ImportFrom)]
    assert {
        getattr(n, "module", None) or n.names[0].name for n in imports
    } <= sys.stdlib_module_names


@pytest.mark.install
@pytest.mark.linux
def test_installs_with_no_conda_on_the_path_and_only_once(tmp_path):
    project = tmp_path / "my project"
    project.mkdir()
    shutil.copy(run.ROOT / "run.py", project)
    (project / "pyproject.toml").touch()
    (project / "environment.yml").write_text("name: small\ndependencies:\n  - jq\n")
    tools = tmp_path / "tools"
    tools.mkdir()
    (tools / "bash").symlink_to(shutil.which("bash"))
    command = [sys.executable, project / "run.py", "exec", "jq", "-n", "6 * 7"]
    variables = os.environ | {"PATH": str(tools)}
    first, second = (subprocess.check_output(command, env=variables, text=True) for _ in range(2))
    assert first.startswith("Installing") and first.endswith("42\n")
    assert second == "42\n"
