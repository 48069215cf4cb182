"""The gradient-course command, and the wheel that carries it."""

import asyncio
import importlib.metadata
import itertools
import json
import os
import re
import shutil
import socket
import subprocess
import sys
import time
import zipfile
from pathlib import Path
from unittest.mock import Mock

import nbformat
import pytest
from hatchling.builders.wheel import WheelBuilder
from tornado.httpclient import AsyncHTTPClient
from tornado.websocket import websocket_connect

from course_utils import launch
from course_utils.launch import copies, server
from tools.browser import listening

ROOT = Path(__file__).parents[1]
NAMES = [lesson.name for lesson in launch.lessons()]
THIRD = "03_gradient_ascent.ipynb"
SMALL = ["01_a.ipynb", "answers/01_a.ipynb", "notation.md"]


def course(folder, *names):
    """Write a notebook under each name."""
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        cells = [nbformat.v4.new_markdown_cell(name)]
        nbformat.write(nbformat.v4.new_notebook(cells=cells), folder / name)


def notebooks_in(folder):
    return sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*.ipynb"))


@pytest.fixture
def command(tmp_path, monkeypatch):
    """Run the command in an empty folder, and return the options that JupyterLab is given."""
    start = Mock()
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(server.LabApp, "initialize_server", start)

    def run(words=""):
        start.reset_mock()
        monkeypatch.setattr(sys, "argv", ["gradient-course", *words.split()])
        launch.main()
        return start.call_args.args[0] if start.called else None

    return run


def opens(options, folder, notebook):
    wanted = {f"--ServerApp.root_dir={folder}", f"--LabApp.default_url=/lab/tree/{notebook}"}
    return wanted <= set(options)


def test_every_notebook_is_a_lesson():
    assert sorted(path.name for path in (ROOT / "notebooks").glob("*.ipynb")) == NAMES


def test_the_wheel_alone_copies_the_lessons_and_answers(tmp_path):
    source = tmp_path / "source"
    for name in ["course_utils", "tools", "notebooks"]:
        shutil.copytree(ROOT / name, source / name, ignore=shutil.ignore_patterns(".*", "zh"))
    for name in ["pyproject.toml", "README.md", "LICENSE"]:
        shutil.copy(ROOT / name, source)
    course(source / "notebooks", "04z_more.ipynb", "answers/04z_more.ipynb")
    wanted = notebooks_in(source / "notebooks")
    course(source / "notebooks", "Untitled.ipynb", ".ipynb_checkpoints/04z_more-checkpoint.ipynb")

    (wheel,) = WheelBuilder(str(source)).build(directory=str(tmp_path), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(tmp_path / "site")
    folder = tmp_path / "我的 课程"
    subprocess.run(
        [sys.executable, "-m", "course_utils", folder, "--copy-only"],
        cwd=tmp_path / "site",
        env=os.environ | {"PYTHONIOENCODING": "ascii"},
        check=True,
    )
    assert notebooks_in(folder) == notebooks_in(tmp_path / "site/course_utils/notebooks") == wanted
    for name in [*wanted, "notation.md"]:
        assert (folder / name).read_bytes() == (source / "notebooks" / name).read_bytes()


def test_lessons_come_in_order_and_without_the_answers(tmp_path, monkeypatch):
    names = ["04_b.ipynb", "04a_a.ipynb", "05_a.ipynb", "10_a.ipynb"]
    course(tmp_path, *names, "answers/04_b.ipynb")
    monkeypatch.setattr(copies, "originals", lambda: tmp_path)
    assert [lesson.name for lesson in launch.lessons()] == names


def contents(folder):
    files = [path for path in folder.rglob("*") if path.is_file() and path.name != copies.EDITIONS]
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def test_a_second_run_adds_only_what_is_missing(tmp_path, capsys):
    copies.copy_lessons(tmp_path)
    (tmp_path / NAMES[1]).write_text("my answers", "utf-8")
    (tmp_path / NAMES[2]).unlink()
    capsys.readouterr()
    copies.copy_lessons(tmp_path)
    assert (tmp_path / NAMES[1]).read_text("utf-8") == "my answers"
    assert capsys.readouterr().out == f"  added {NAMES[2]}\n"


@pytest.fixture
def small(tmp_path, monkeypatch):
    """A small course, and a learner's copy of it."""
    new, mine = tmp_path / "new", tmp_path / "mine"
    course(new, *SMALL)
    monkeypatch.setattr(copies, "originals", lambda: new)
    copies.copy_lessons(mine)
    return new, mine


def rewrite(path, text):
    nbformat.write(nbformat.v4.new_notebook(cells=[nbformat.v4.new_markdown_cell(text)]), path)
    return path.read_bytes()


@pytest.mark.parametrize("name", SMALL)
def test_an_edited_copy_stays_and_hears_of_the_newer_version(small, capsys, name):
    new, mine = small
    edited, better = rewrite(mine / name, "Mine"), rewrite(new / name, "Better")
    capsys.readouterr()
    copies.copy_lessons(mine)
    (line,) = capsys.readouterr().out.splitlines()
    assert name in line and "rename it" in line
    assert (mine / name).read_bytes() == edited and not (mine / "earlier").exists()
    (mine / name).rename(mine / "old")
    copies.copy_lessons(mine)
    assert (mine / name).read_bytes() == better


@pytest.mark.parametrize("name", SMALL)
def test_each_upgrade_renews_an_unedited_copy_and_keeps_every_old_file(small, name):
    new, mine = small
    versions = [(mine / name).read_bytes()]
    for text in ["Better", "Better still", "Best"]:
        versions.append(rewrite(new / name, text))
        copies.copy_lessons(mine)
        assert (mine / name).read_bytes() == versions[-1]
    names = [name, name.replace(".", "-2."), name.replace(".", "-3.")]
    assert contents(mine / "earlier") == dict(zip(names, versions[:-1], strict=True))


@pytest.mark.parametrize("step", [(os, "fsync"), (Path, "rename"), (Path, "replace")])
@pytest.mark.parametrize("survived", range(3))
def test_an_interrupted_upgrade_loses_nothing_and_finishes_next_time(
    small, monkeypatch, step, survived
):
    new, mine = small
    old = {name: (mine / name).read_bytes() for name in SMALL}
    better = {name: rewrite(new / name, f"A better {name}") for name in SMALL}
    real, calls = getattr(*step), itertools.count()

    def interrupt(*arguments):
        if next(calls) == survived:
            raise KeyboardInterrupt
        return real(*arguments)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(*step, interrupt)
        copies.copy_lessons(mine)
    left = {content for name, content in contents(mine).items() if name != "matplotlibrc"}
    assert {*old.values()} <= left <= {*old.values(), *better.values()}
    copies.copy_lessons(mine)
    assert contents(mine / "earlier") == old and better.items() <= contents(mine).items()


def run_and_save(path):
    """As Shift+Enter through a lesson leaves it: new outputs, and an empty cell at the end."""
    notebook = nbformat.read(path, as_version=4)
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.execution_count, cell.outputs = 99, [nbformat.v4.new_output("stream", text="1")]
    notebook.cells.append(nbformat.v4.new_code_cell())
    nbformat.write(notebook, path)


@pytest.mark.parametrize("record", [None, "{", json.dumps(dict.fromkeys(NAMES, "stale"))])
@pytest.mark.parametrize("release", ["c67c5df", "581559f"])
def test_a_releases_copies_are_renewed_whatever_the_record_says(tmp_path, release, record):
    archive = tmp_path / "release.zip"
    git = ["git", "archive", f"--output={archive}", f"{release}:notebooks"]
    if not shutil.which("git") or subprocess.run(git, cwd=ROOT).returncode:
        pytest.skip("This checkout has no history.")
    mine = tmp_path / "mine"
    shutil.unpack_archive(archive, mine)
    for name in notebooks_in(mine):
        run_and_save(mine / name)
    edited = (mine / THIRD).read_bytes().replace(b"eta", b"rate")
    (mine / THIRD).write_bytes(edited)
    if record:
        (mine / copies.EDITIONS).write_text(record, "utf-8")
    before = contents(mine)
    for language in ["en", "zh"]:
        copies.copy_lessons(mine, language)

    def sources(path):
        return [cell.source for cell in nbformat.read(path, as_version=4).cells if cell.source]

    for name in {*notebooks_in(ROOT / "notebooks")} & {*before} - {THIRD}:
        assert sources(mine / name) == sources(ROOT / "notebooks" / name)
    assert (mine / THIRD).read_bytes() == edited
    assert before.items() <= (contents(mine) | contents(mine / "earlier")).items()


@pytest.mark.parametrize(
    ("words", "folder", "options"),
    [
        ("", "my-lessons", ""),
        ("--port 9000", "my-lessons", "--port 9000"),
        ("--no-browser here --port=9000", "here", "--no-browser --port=9000"),
        ("--port 9000 here", "here", "--port 9000"),
        ("--allow-root build", "build", "--allow-root"),
        ("workspace", "workspace", ""),
    ],
)
def test_other_options_pass_on(command, tmp_path, words, folder, options):
    given = command(words)
    assert os.listdir(tmp_path) == [folder] and opens(given, tmp_path / folder, NAMES[0])
    assert given[2:] == options.split()
    assert not re.search(r"token=|ip=|password=|origin=", " ".join(given))


def test_copy_only_starts_nothing(command, tmp_path):
    assert command("--copy-only here") is None and (tmp_path / "here" / NAMES[0]).exists()


@pytest.mark.parametrize(
    "words", ["--notebook-dir here", "--notebook-dir=here", "--ServerApp.root_dir=here"]
)
def test_jupyters_folder_is_the_folder(command, tmp_path, words):
    given = " ".join(command(words))
    assert os.listdir(tmp_path) == ["here"] and (tmp_path / "here" / NAMES[0]).exists()
    assert given.endswith(words) and given.count("dir") == 1


@pytest.mark.parametrize("word", ["3", "03", "03_gradient_ascent", THIRD])
@pytest.mark.parametrize("folder", ["", "here"])
def test_a_lessons_name_opens_it(command, tmp_path, word, folder):
    given = command(f"{folder} {word}")
    assert os.listdir(tmp_path) == [folder or "my-lessons"]
    assert opens(given, tmp_path / (folder or "my-lessons"), THIRD)


@pytest.mark.parametrize(("word", "start"), [("0", "00_"), ("4a", "04a_"), ("10", "10_")])
def test_a_number_is_a_lesson_even_beside_a_folder_of_that_name(command, tmp_path, word, start):
    assert opens(command(f"./{word}"), tmp_path / word, NAMES[0])
    (name,) = [name for name in NAMES if name.startswith(start)]
    assert opens(command(word), tmp_path / "my-lessons", name)


def test_a_named_folder_is_obeyed_even_inside_the_lessons(command, tmp_path):
    command(".")
    assert opens(command("spring"), tmp_path / "spring", NAMES[0])


def test_a_notebooks_path_opens_it(command, tmp_path):
    command("here")
    course(tmp_path, "here/notes/mine#1.ipynb")
    assert opens(command(f"here/{THIRD}"), tmp_path / "here", THIRD)
    for words in ["here/notes/mine#1.ipynb", "here notes/mine#1.ipynb"]:
        assert opens(command(words), tmp_path / "here", "notes/mine%231.ipynb")
    assert os.listdir(tmp_path) == ["here"]


@pytest.mark.parametrize("name", ["my-lessons", "course"])
@pytest.mark.parametrize("inside", [".", "notes"])
def test_inside_the_lessons_it_opens_them(command, tmp_path, monkeypatch, name, inside):
    folder = tmp_path / name
    command(name)
    (folder / "notes").mkdir()
    before = sorted(tmp_path.rglob("*"))
    monkeypatch.chdir(folder / inside)
    assert opens(command(), folder, NAMES[0]) and opens(command(name), folder, NAMES[0])
    assert opens(command(THIRD), folder, THIRD)
    assert sorted(tmp_path.rglob("*")) == before


@pytest.mark.parametrize(
    ("words", "answer"),
    [
        ("--version", importlib.metadata.version("gradient-course")),
        ("--help", "--copy-only"),
        ("--help-all", "--ServerApp.port"),
    ],
)
def test_a_question_makes_no_folder(command, tmp_path, capsys, words, answer):
    with pytest.raises(SystemExit) as stop:
        command(words)
    assert stop.value.code == 0 and answer in capsys.readouterr().out
    assert os.listdir(tmp_path) == []


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("file", "Name another folder"),
        ("my course", "put it in quotes"),
        ("here --notebook-dir=there", "Name one folder"),
        ("03_misspelt.ipynb", "is not a lesson"),
        ("03_misspelt", "is not a lesson"),
        ("3z", "is not a lesson"),
        ("99", "is not a lesson"),
        ("03 04", "one lesson at most"),
    ],
)
def test_a_mistake_is_a_message(command, tmp_path, words, cause):
    (tmp_path / "file").touch()
    with pytest.raises(SystemExit, match=cause):
        command(words)
    assert os.listdir(tmp_path) == ["file"]


CONNECTION = """
from jupyter_server.serverapp import ServerApp
from course_utils.launch import main

ServerApp.start = lambda it: print(it.web_app.settings["kernel_websocket_connection_class"])
main()
"""


@pytest.mark.parametrize(
    ("config", "chosen"),
    [
        ("", "WidgetConnection"),
        ("c.GatewayClient.url = 'http://127.0.0.1:{port}'", "GatewayWebSocketConnection"),
    ],
)
def test_a_gateway_keeps_its_connection_class(tmp_path, config, chosen):
    homes = ["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR"]
    env = os.environ | dict.fromkeys(homes, str(tmp_path)) | {"PYTHONPATH": str(ROOT)}
    with socket.create_server(("127.0.0.1", 0)) as gateway:
        config = config.format(port=gateway.getsockname()[1])
        (tmp_path / "jupyter_server_config.py").write_text(config, "utf-8")
        printed = subprocess.check_output([sys.executable, "-c", CONNECTION], cwd=tmp_path, env=env)
    assert chosen.encode() in printed


USERS_CONFIG = """
import pathlib, socket
from jupyter_server.services.kernels.connection.channels import ZMQChannelsWebsocketConnection

def users_hook(model, **_):
    model["content"]["metadata"]["users_hook"] = True

c.FileContentsManager.pre_save_hook = users_hook

# Two probes: whether our hook runs, and how the real socket is set when it connects.
import course_utils.launch.server

def our_hook(model, **_):
    model["content"]["metadata"]["our_hook"] = True

course_utils.launch.server.before_save = our_hook

def connect(self, connect=ZMQChannelsWebsocketConnection.connect):
    link = self.websocket_handler.ws_connection.stream.socket
    pathlib.Path("nodelay").write_text(str(link.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)))
    return connect(self)

ZMQChannelsWebsocketConnection.connect = connect
"""


def wait_for(find):
    deadline = time.monotonic() + 90
    while not (found := find()):
        assert time.monotonic() < deadline
        time.sleep(0.1)
    return found


def test_a_real_server_keeps_the_users_hook_and_sends_without_delay(tmp_path):
    (tmp_path / "jupyter_server_config.py").write_text(USERS_CONFIG, "utf-8")
    homes = ["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"]
    env = os.environ | dict.fromkeys(homes, str(tmp_path)) | {"PYTHONPATH": str(ROOT)}
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    options = ["--no-browser", "--allow-root", "--ip=127.0.0.1", f"--port={port}"]
    process = subprocess.Popen(
        [sys.executable, "-m", "course_utils", *options], cwd=tmp_path, env=env
    )

    async def save_and_connect(address, token):
        async def request(method, path, body):
            url = f"http://{address}/api/{path}?token={token}"
            response = await AsyncHTTPClient().fetch(url, method=method, body=json.dumps(body))
            return json.loads(response.body)

        model = {"type": "notebook", "content": nbformat.v4.new_notebook()}
        await request("PUT", "contents/new.ipynb", model)
        kernel = (await request("POST", "kernels", {}))["id"]
        link = await websocket_connect(
            f"ws://{address}/api/kernels/{kernel}/channels?token={token}"
        )
        await link.read_message()
        link.close()

    try:
        (info,) = wait_for(lambda: list(tmp_path.glob("jpserver-*.json")))
        details = json.loads(wait_for(info.read_bytes))
        wait_for(lambda: listening(port))  # some versions write that file before they listen
        asyncio.run(save_and_connect(f"127.0.0.1:{port}", details["token"]))
    finally:
        process.terminate()
        process.wait()
    saved = json.loads((tmp_path / "my-lessons/new.ipynb").read_bytes())
    assert saved["metadata"] == {"users_hook": True, "our_hook": True}
    assert (tmp_path / "nodelay").read_text("utf-8") != "0"
