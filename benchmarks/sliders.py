"""Time every lab in real JupyterLab, beside an empty widget and other ways of drawing.

    python -m benchmarks.sliders [--rounds 3] [--only TEXT ...]

Key press: from the arrow key to the last browser frame that changes the picture.
Drag: frames that change the picture, per second, while the handle is dragged for two seconds.
"""

import argparse
import random
import statistics
import tempfile
from pathlib import Path
from typing import Any

import nbformat

from tools import browser

# module, call, and the settings at which a redraw costs the most
LABS = [
    ("digits", "digits_lab()", {"k": 63, "noise": 8}),
    ("parabola", "parabola_lab()", {"eta": 0.01, "iterations": 60}),
    ("shift", "shift_lab()", None),
    ("projection", "projection_lab()", None),
    ("difference", "difference_lab()", None),
    ("ascent", "ascent_lab()", {"eta": 1e-6, "iterations": 500}),
    ("ascent", "ascent_lab(lambda w, X: X.T @ (X @ w) / len(X))", {"eta": 1e-6, "iterations": 500}),
    ("ascent", "noise_lab()", {"eta": 1e-6, "iterations": 500}),
    ("descent", "descent_lab()", {"eta": 0.01, "iterations": 2000}),
    (
        "descent",
        "descent_lab(lambda t, X, y: X.T @ (X @ t - y) / len(y))",
        {"eta": 0.01, "iterations": 1000},
    ),
    ("momentum", "momentum_lab()", {"momentum": 0.99, "narrowness": 500}),
    ("batches", "batch_descent_lab()", {"eta": 0.01, "iterations": 500, "batch_size": 50}),
    ("batches", "batch_ascent_lab()", {"eta": 1e-6, "iterations": 500, "batch_size": 50}),
]

WATCH = """area => {
  const log = window.log = {shown: [], pending: false};
  const changed = () => {
    if (log.pending) return;
    log.pending = true;
    requestAnimationFrame(() => {  // a message posted here arrives once the frame is drawn
      const {port1, port2} = new MessageChannel();
      port1.onmessage = () => log.shown.push(performance.now());
      port2.postMessage(0);
      log.pending = false;
    });
  };
  const inPicture = ({target}) =>
    (target.closest ? target : target.parentElement)?.closest('svg, .widget-html-content');
  new MutationObserver(records => records.some(inPicture) && changed())
    .observe(area, {subtree: true, childList: true, attributes: true});
  area.addEventListener('load', changed, true);
  const context = CanvasRenderingContext2D.prototype, drawImage = context.drawImage;
  context.drawImage = function (...given) { changed(); return drawImage.apply(this, given); };
  addEventListener('keydown', event => { log.pressed = event.timeStamp; log.shown = []; }, true);
}"""
SETTLED = "log.shown.length && performance.now() - log.shown.at(-1) > 120"
DRAG = """async ([from, to, y]) => {
  const start = performance.now();
  log.shown = [];
  await new Promise(done => {
    const hand = setInterval(() => {  // there and back twice, so that coarse sliders keep changing
      const t = (performance.now() - start) / 2000, part = Math.abs((4 * t + 1) % 2 - 1);
      const move = {bubbles: true, buttons: 1, clientX: from + part * (to - from), clientY: y};
      document.documentElement.dispatchEvent(new MouseEvent('mousemove', move));
      if (t >= 1) done(clearInterval(hand));
    }, 1000 / 60);
  });
  return 1000 * log.shown.length / (performance.now() - start);
}"""


def contenders() -> dict[str, tuple[str, bool]]:
    """Each one's code, and whether it runs in a stock JupyterLab."""
    root = str(Path(__file__).parents[1])
    peer = f"import sys; sys.path.append({root!r})\nfrom benchmarks import peers\npeers.{{}}()"
    found = {
        name: (peer.format(name), False)
        for name in ("empty", "interact", "ipympl", "plotly", "bqplot")
    }
    found |= {f"{name}, stock": (peer.format(name), True) for name in ("interact", "bqplot")}
    for module, call, dearest in LABS:
        code = f"from course_utils.labs.{module} import *\nlab = {call}\n"
        name = call.partition("(")[0] + (" + own gradient" if "lambda" in call else "")
        found[name] = (code + "lab", False)
        if dearest:
            moves = "".join(f"lab.sliders[{k!r}].value = {v}\n" for k, v in dearest.items())
            found[f"{name}, dearest"] = (code + moves + "lab", False)
    found["descent_lab, stock"] = (found["descent_lab"][0], True)
    return found


def measure(page: Any, presses: int = 16) -> tuple[list[float], float]:
    browser.command(page, "notebook:run-all-cells")
    area = browser.scroll_to_cell(page, 0)
    handle = area.locator(".noUi-handle").first
    handle.focus()
    page.wait_for_timeout(2000)
    area.evaluate(WATCH)
    delays = []
    for press in range(presses + 2):
        page.wait_for_timeout(random.uniform(0, 17))  # anywhere within a frame
        page.keyboard.press("ArrowLeft" if press % 2 else "ArrowRight")
        page.wait_for_function(SETTLED, polling=100)
        delays.append(page.evaluate("log.shown.at(-1) - log.pressed"))
    track = area.locator(".noUi-base").first.bounding_box()
    handle.hover()
    page.mouse.down()
    ends = [track["x"] + share * track["width"] for share in (0.02, 0.9)]
    rate = page.evaluate(DRAG, [*ends, track["y"]])
    page.mouse.up()
    return delays[2:], rate


def main(rounds: int, only: list[str]) -> None:
    chosen = {n: c for n, c in contenders().items() if n == "empty" or any(t in n for t in only)}
    results: dict[str, list[tuple[list[float], float]]] = {name: [] for name in chosen}
    with (
        tempfile.TemporaryDirectory() as folder,
        browser.chromium() as chromium,
        browser.jupyterlab(chromium, Path(folder)) as launched,
        browser.jupyterlab(chromium, Path(folder), browser.STOCK) as stock,
    ):
        kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
        for _ in range(rounds):
            for name, (code, in_stock) in chosen.items():
                notebook = nbformat.v4.new_notebook(
                    cells=[nbformat.v4.new_code_cell(code)], metadata=kernel
                )
                nbformat.write(notebook, Path(folder, "timed.ipynb"))
                with (stock if in_stock else launched)("timed.ipynb") as page:
                    results[name].append(measure(page))
    ms = {
        n: statistics.median(d for delays, _ in runs for d in delays) for n, runs in results.items()
    }
    print("| | key press, ms | × empty | drag, frames/s |\n|---|--:|--:|--:|")
    for name, runs in results.items():
        rate = statistics.median(rate for _, rate in runs)
        print(f"| {name} | {ms[name]:.0f} | {ms[name] / ms['empty']:.2f} | {rate:.1f} |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--only", nargs="+", default=[""], help="parts of the rows' names")
    main(**vars(parser.parse_args()))
