"""One kernel's scratch folder."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class ScratchFolder:
    root: Path

    @property
    def work(self) -> Path:
        return self.root / "work"

    @property
    def home(self) -> Path:
        return self.root / "home"

    @property
    def ready(self) -> Path:
        """Jupyter's connection file, which appears once the kernel is confined."""
        return self.root / "ready.json"

    @property
    def log(self) -> Path:
        return self.root / "log"
