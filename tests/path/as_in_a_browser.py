"""Run a notebook's code with only the named packages, and no threads, processes or sockets.

python as_in_a_browser.py NOTEBOOK PACKAGE...
"""

import json
import re
import sys
from importlib import metadata
from pathlib import Path

notebook, *loaded = sys.argv[1:]
for module, (package, *_) in metadata.packages_distributions().items():
    if re.sub("[_.]", "-", package).lower() not in loaded:
        sys.modules[module] = None


def refuse(event, arguments):
    if re.match(
        r"_thread\.start|socket\.__new__|subprocess\.|os\.(fork|exec|posix_spawn|system)", event
    ):
        raise OSError(f"A browser has no {event}.")


sys.addaudithook(refuse)
sys.modules["_multiprocessing"] = None
variables = {"__name__": "__main__"}
for cell in json.loads(Path(notebook).read_bytes())["cells"]:
    if cell["cell_type"] == "code":
        exec("".join(cell["source"]), variables)
