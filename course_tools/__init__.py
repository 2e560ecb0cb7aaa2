"""The `course` command. Its modules are internal: the command line is the public interface."""

import sys

# jsonschema imports this optional package if it can, which takes two seconds at every start.
# It checks a format that no notebook uses. tests/test_dependencies.py says when this can go.
sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
