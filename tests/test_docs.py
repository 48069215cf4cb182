"""Each Python example in the manual runs, and prints what its comment lines say."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = {p: p.read_text("utf-8") for p in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}
EXAMPLES = [
    code for text in PAGES.values() for code in re.findall(r"(?s)```python\n(.*?)```", text)
]


@pytest.mark.parametrize("code", EXAMPLES, ids=range(len(EXAMPLES)))
def test_an_example_prints_what_it_says(code, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec(code, {})
    assert capsys.readouterr().out.splitlines() == re.findall(r"(?m)^# (.*)", code) != []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!http)([^)#]+)", PAGES[page])
    assert [link for link in links if not (page.parent / link).exists()] == []


TEACHING = PAGES[ROOT / "docs/teaching.md"]


def lesson(number):
    (path,) = ROOT.glob(f"notebooks/{number}_*.ipynb")
    return path.read_text("utf-8")


def test_the_timetable_allows_the_time_that_each_lesson_states():
    rows = re.findall(r"\| ([^|]*) \| (?:half of )?(\d+) \|[^|]*\|\n", TEACHING)
    assert len(rows) == 14
    for meeting, minutes in rows:
        number = re.findall(r"\b\d\da?\b", meeting)[-1]
        assert f"Allow about {minutes} minutes" in lesson(number)


def test_each_lecture_takes_fifty_minutes_and_names_labs_that_exist():
    pca, regression = re.findall(r"(?s)in 50 minutes\n(.*?)\n#", TEACHING)
    for lecture in (pca, regression):
        assert sum(map(int, re.findall(r"(?m)^\| (\d+) \|", lecture))) == 50
        labs = re.findall(r'(\d\d), "(Lab: .*?)"', lecture)
        assert labs and all(f"# {title}" in lesson(number) for number, title in labs)
