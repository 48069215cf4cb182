"""Time the built site, beside JupyterLab in the same run.

    make site && python -m benchmarks.site [--rounds 3] [--only TEXT ...]

Key presses and frames are counted as in benchmarks/sliders.py.
"""

import argparse
import re
import statistics
import tempfile
import time
from pathlib import Path
from typing import Any

from benchmarks import sliders
from tools import browser
from web import ROOT, driving

SITE = ROOT / "site"
LESSON = "05_linear_regression_gd"
WINDOW = {"viewport": {"width": 1366, "height": 768}}  # as tools/browser.py gives JupyterLab
DEAREST = {call.partition("(")[0]: dearest for _, call, dearest in sliders.LABS.values() if dearest}

# Move a slider at every frame, to and fro between two of its notches.
SLIDE = """async (range, [low, high]) => {
  const start = performance.now(), stride = Math.ceil((high - low) / 24);
  let way = 1;
  log.shown = [];
  await new Promise(done => {
    const hand = setInterval(() => {
      const now = range.valueAsNumber;
      way = now >= high ? -1 : now <= low ? 1 : way;
      range.value = now + way * stride;
      range.dispatchEvent(new Event('input'));
      if (performance.now() - start >= 1200) done(clearInterval(hand));
    }, 1000 / 60);
  });
  return 1000 * log.shown.length / (performance.now() - start);
}"""


def open_lesson(page: Any, address: str, lesson: str) -> float:
    """Seconds until every lab and exercise on the page is live."""
    start = time.perf_counter()
    page.goto(f"{address}notebooks/{lesson}.html")
    driving.wait_until_live(page)
    seconds = time.perf_counter() - start
    page.locator("article").evaluate(sliders.WATCH)
    return seconds


def on_the_site(chromium: Any, address: str) -> tuple[float, list[float], float]:
    """With nothing cached: seconds to a live slider, its delays, and its frames a second."""
    with chromium.new_context(**WINDOW) as context:
        page = context.new_page()
        seconds = open_lesson(page, address, LESSON)
        lab = page.locator(".live.lab", has_text="descent_lab(").first
        lab.locator(".lab-picture").scroll_into_view_if_needed()
        eta = lab.get_by_role("slider").first
        page.wait_for_timeout(1000)
        delays = sliders.key_presses(eta, quiet=30)
        return seconds, delays, eta.evaluate(SLIDE, [0, 0.9 * int(eta.get_attribute("max"))])


def in_jupyterlab(chromium: Any) -> tuple[float, list[float], float]:
    """Seconds from the command to the lab's slider, with no other cell. Then bqplot's figures."""
    contenders = sliders.contenders()
    with tempfile.TemporaryDirectory() as folder:
        browser.write_notebook(Path(folder, "timed.ipynb"), "")
        start = time.perf_counter()
        with (
            browser.jupyterlab(chromium, Path(folder)) as notebook,
            notebook("timed.ipynb") as page,
        ):
            area = browser.run_code(page, contenders["descent"].code)
            area.locator(".noUi-handle").first.wait_for()
            seconds = time.perf_counter() - start
            page.locator(".jp-Cell").first.evaluate(sliders.WATCH)
            return seconds, *sliders.measure(page, contenders["bqplot"])["slider"]


def side_by_side(chromium: Any, address: str, rounds: int) -> None:
    runs = [(on_the_site(chromium, address), in_jupyterlab(chromium)) for _ in range(rounds)]
    rows = []
    for results in zip(*runs, strict=True):
        starts, delays, rates = zip(*results, strict=True)
        rows.append([statistics.median(found) for found in (starts, sum(delays, []), rates)])
    print("| Lesson 05's lab | the site | JupyterLab | ratio |\n|---|--:|--:|--:|")
    names = ["to a live slider, s", "key press, ms (bqplot)", "drag, frames/s (bqplot)"]
    for name, ours, theirs in zip(names, *rows, strict=True):
        print(f"| {name} | {ours:.1f} | {theirs:.1f} | {ours / theirs:.2f} |")


def dearest_rates(lab: Any, dearest: dict[str, float]) -> dict[str, float]:
    """Frames a second for its slider and each kind of handle, which all start at `dearest`."""
    rates = {}
    if not all(lab.locator(f'[name="{name}"]').count() for name in dearest):
        dearest = {}  # lesson 00's digits have no noise, and cost the same at every k
    grips = {"slider": "[type=range]", "handle": ".lab-point, .lab-bearing", "view": ".lab-view"}
    for kind, css in grips.items():
        if not (grip := lab.locator(css).first).count():
            continue
        lab.locator(".reset").click()
        driving.wait_for_answer(lab)
        for name, value in dearest.items():
            driving.type_setting(lab, name, value)
        lab.locator(".lab-picture").scroll_into_view_if_needed()
        if kind == "slider":  # a wide drag would soon reach settings that are cheap
            notch, last = int(grip.input_value()), int(grip.get_attribute("max"))
            course = [max(notch - 3, 0), min(notch + 3, last)] if dearest else [0, last]
            rates[kind] = grip.evaluate(SLIDE, course)
        else:
            rates[kind] = sliders.drag_rate(grip, [*browser.centre(grip), 70, 70])
    return rates


def every_lab(chromium: Any, address: str, lessons: list[str]) -> None:
    """One learner goes through the lessons. A file is counted, gzipped, when it is first needed."""
    fetched, sizes = set(), {}
    print("\n| Lab, at its dearest | slider, frames/s | handle | 3-D view |\n|---|--:|--:|--:|")
    with chromium.new_context(**WINDOW) as context:
        context.on("request", lambda request: fetched.add(request.url))
        page = context.new_page()
        for lesson in lessons:
            before = set(fetched)
            open_lesson(page, address, lesson)
            for lab in page.locator(".live.lab").all():
                name = re.findall(r"([a-z_]+_lab)\(", lab.locator(".cell_input").text_content())[-1]
                rates = dearest_rates(lab, DEAREST.get(name, {}))
                figures = [
                    f"{rates[k]:.0f}" if k in rates else "" for k in ("slider", "handle", "view")
                ]
                own = ", with your code" if lab.locator(".cm-editor").count() else ""
                print(f"| {lesson[:2]} {name}{own} | {' | '.join(figures)} |", flush=True)
            sizes[lesson] = driving.compressed_size(SITE, address, fetched - before)
    print("\n| Lesson | downloaded, MB |\n|---|--:|")
    for lesson, size in sizes.items():
        print(f"| {lesson} | {size / 1e6:.2f} |")


def main(rounds: int, only: list[str]) -> None:
    pages = sorted(SITE.glob("notebooks/*.html"))
    live = [page.stem for page in pages if "data-cell=" in page.read_text("utf-8")]
    with driving.serving(SITE) as address, browser.chromium() as chromium:
        if rounds:
            side_by_side(chromium, address, rounds)
        every_lab(chromium, address, [name for name in live if any(t in name for t in only)])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3, help="of the comparison with JupyterLab")
    parser.add_argument("--only", nargs="+", default=[""], help="parts of the lessons' names")
    main(**vars(parser.parse_args()))
