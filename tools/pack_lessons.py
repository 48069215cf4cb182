"""Build hook: put the lessons in the wheel, without a checkout's checkpoints or scratch files."""

from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

PACKED = ["[0-9][0-9]*_*.ipynb", "notation.md", "matplotlibrc", ".gradient-course-language"]


class PackLessons(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version != "standard":  # an editable install reads notebooks/ where it is
            return
        notebooks = Path(self.root, "notebooks")
        languages = [marker.parent for marker in notebooks.glob("*/.gradient-course-language")]
        for edition in [notebooks, *languages]:
            for pattern in PACKED:
                for file in [*edition.glob(pattern), *edition.glob(f"answers/{pattern}")]:
                    packed = f"course_utils/{file.relative_to(self.root).as_posix()}"
                    build_data["force_include"][str(file)] = packed
