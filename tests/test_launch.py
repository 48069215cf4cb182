"""The gradient-course command, and the wheel that carries it."""

import json
import os
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from hatchling.builders.wheel import WheelBuilder

from course_utils import launch

ROOT = Path(__file__).parents[1]
NAMES = sorted(path.name for path in (ROOT / "notebooks").glob("*.ipynb"))


def test_the_wheel_alone_copies_the_lessons(tmp_path):
    (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(tmp_path / "site")
    folder = tmp_path / "我的 课程"
    subprocess.run(
        [sys.executable, "-m", "course_utils", folder, "--copy-only"],
        cwd=tmp_path / "site",
        env=os.environ | {"PYTHONIOENCODING": "ascii"},
        check=True,
    )
    assert len(NAMES) == 10
    for name in NAMES:
        assert (folder / name).read_bytes() == (ROOT / "notebooks" / name).read_bytes()


def test_a_second_run_adds_only_what_is_missing(tmp_path):
    launch.copy_lessons(tmp_path)
    (tmp_path / NAMES[1]).write_text("my answers", "utf-8")
    (tmp_path / NAMES[2]).unlink()
    report = launch.copy_lessons(tmp_path)
    assert (tmp_path / NAMES[1]).read_text("utf-8") == "my answers"
    assert f"kept  {NAMES[1]}" in report and f"added {NAMES[2]}" in report
    assert report.count("added") == 1 and "newer" not in report


def test_an_upgrade_names_the_newer_lessons(tmp_path, monkeypatch):
    mine, new = tmp_path / "mine", Path(shutil.copytree(ROOT / "notebooks", tmp_path / "new"))
    launch.copy_lessons(mine)
    notebook = json.loads((new / NAMES[3]).read_bytes())
    notebook["cells"][0]["source"] = ["# Better"]
    (new / NAMES[3]).write_text(json.dumps(notebook), "utf-8")
    monkeypatch.setattr(launch, "lessons", lambda: sorted(new.glob("*.ipynb")))
    report = launch.copy_lessons(mine)
    assert [line.split()[1] for line in report.splitlines() if "(there" in line] == [NAMES[3]]
    assert "rename your copy" in report and b"# Better" not in (mine / NAMES[3]).read_bytes()
    (mine / NAMES[3]).rename(mine / "old.ipynb")
    launch.copy_lessons(mine)
    assert b"# Better" in (mine / NAMES[3]).read_bytes()
    assert "newer" not in launch.copy_lessons(mine)


def test_an_interrupted_copy_leaves_no_half_lesson(tmp_path, monkeypatch):
    def interrupt_a_lesson(descriptor):
        if os.fstat(descriptor).st_size > 10_000:
            raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(os, "fsync", interrupt_a_lesson)
        launch.copy_lessons(tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == [launch.EDITIONS]
    assert launch.copy_lessons(tmp_path).count("added") == 10


@pytest.mark.parametrize(
    ("words", "folder", "options"),
    [
        ("", "my-lessons", ""),
        ("--port 9000", "my-lessons", "--port 9000"),
        ("--no-browser here --port=9000", "here", "--no-browser --port=9000"),
        ("--port 9000 here", "here", "--port 9000"),
    ],
)
def test_other_options_pass_on(tmp_path, monkeypatch, words, folder, options):
    started = []
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "argv", ["gradient-course", *words.split()])
    monkeypatch.setattr(launch.LabApp, "launch_instance", started.extend)
    launch.main()
    assert (tmp_path / folder / NAMES[0]).exists() and " ".join(started).endswith(options)
    assert not re.search(r"token=|ip=|password=|origin=", " ".join(started))


def test_a_folder_that_cannot_be_made_is_a_message(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setattr(sys, "argv", ["gradient-course", str(tmp_path / "file")])
    with pytest.raises(SystemExit, match="Name another folder"):
        launch.main()
