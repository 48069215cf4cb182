"""Build hook: put the lessons in the wheel, without a checkout's checkpoints or scratch files."""

from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class PackLessons(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version != "standard":  # an editable install reads notebooks/ where it is
            return
        for folder in ["notebooks", "notebooks/answers"]:
            for notebook in Path(self.root, folder).glob("[0-9][0-9]*_*.ipynb"):
                packed = f"course_utils/{folder}/{notebook.name}"
                build_data["force_include"][str(notebook)] = packed
