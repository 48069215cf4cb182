"""Time every lab in real JupyterLab, beside an empty widget and other ways of drawing.

    python -m benchmarks.sliders [--rounds 2] [--only TEXT ...]

Key press: from the arrow key to the last browser frame that changes the picture.
Drag: frames that change the picture, per second, while a slider or a handle is dragged.
"""

import argparse
import collections
import contextlib
import random
import statistics
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from benchmarks.delay import delayed
from tools import browser

PRESSES = 12
TOKEN = "jupyterapp.serviceManager.serverSettings.token"
SLOW_ASCENT = {"eta": 1e-6, "iterations": 500}
SLOW_DESCENT = {"eta": 0.01, "iterations": 2000}
TWO_VALLEYS = "lambda t: (t[0] ** 2 - 1) ** 2 + 0.3 * t[0] + t[1] ** 2"
MILLION = "X=(X := np.random.default_rng(0).normal(size=(1_000_000, 5))), y=X.sum(axis=1) + 4"

# name: the module, the call, and the settings at which a redraw costs the most
LABS = {
    "digits": ("digits", "digits_lab()", {"k": 63, "noise": 8}),
    "parabola": ("parabola", "parabola_lab()", {"eta": 0.01, "iterations": 60}),
    "knobs": ("parabola", "knobs_lab()", {"eta": 0.01, "iterations": 100}),
    "shift": ("shift", "shift_lab()", None),
    "projection": ("projection", "projection_lab()", None),
    "covariance": ("covariance", "covariance_lab()", None),
    "difference": ("difference", "difference_lab()", None),
    "ascent": ("ascent", "ascent_lab()", SLOW_ASCENT),
    "ascent + own gradient": (
        "ascent",
        "ascent_lab(lambda w, X: X.T @ (X @ w) / len(X))",
        SLOW_ASCENT,
    ),
    "eigenvector": ("eigenvector", "eigenvector_lab()", None),
    "noise": ("ascent", "noise_lab()", SLOW_ASCENT),
    "outlier": ("outlier", "outlier_lab()", None),
    "descent": ("descent", "descent_lab()", SLOW_DESCENT),
    "descent + own gradient": (
        "descent",
        "descent_lab(lambda t, X, y: X.T @ (X @ t - y) / len(y))",
        SLOW_DESCENT,
    ),
    "descent on a million rows": ("descent", f"descent_lab({MILLION})", None),
    "points": ("points", "points_lab()", None),
    "bowl": ("bowl", "bowl_lab()", SLOW_DESCENT),
    "momentum": ("momentum", "momentum_lab()", {"momentum": 0.99, "narrowness": 500}),
    "batch descent": (
        "batches",
        "batch_descent_lab()",
        {"eta": 0.01, "iterations": 500, "batch_size": 50},
    ),
    "batch ascent": ("batches", "batch_ascent_lab()", SLOW_ASCENT | {"batch_size": 50}),
    "plane": ("plane", "plane_lab()", None),
    "loss": (
        "loss",
        f"loss_lab({TWO_VALLEYS}, start=(0.3, 1.2), xlim=(-2, 2), ylim=(-2, 2))",
        {"eta": 0.001, "iterations": 500, "momentum": 0.99},
    ),
}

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
SETTLED = """quiet => new Promise((done, fail) => {
  setTimeout(fail, 10_000, "The key did not change the picture.");
  const poll = setInterval(() => {
    if (!log.shown.length || performance.now() - log.shown.at(-1) < quiet) return;
    clearInterval(poll);
    done(log.shown.at(-1) - log.pressed);
  }, quiet / 2);
})"""
# The hand goes round a diamond, or to and fro along a slider, at an even pace.
DRAG = """async (grip, [x, y, across, up]) => {
  const start = performance.now();
  log.shown = [];
  await new Promise(done => {
    const hand = setInterval(() => {
      const laps = (performance.now() - start) / 800, wave = t => 2 * Math.abs(2 * (t % 1) - 1) - 1;
      const clientX = x + across * wave(laps + 0.25), clientY = y + up * wave(laps);
      const move = {bubbles: true, buttons: 1, clientX, clientY};
      if (up) grip.dispatchEvent(new PointerEvent('pointermove', move));
      else document.documentElement.dispatchEvent(new MouseEvent('mousemove', move));
      if (laps >= 1.5) done(clearInterval(hand));
    }, 1000 / 60);
  });
  return 1000 * log.shown.length / (performance.now() - start);
}"""


class Contender(NamedTuple):
    code: str
    server: str = "launcher"  # or "stock", or "hub", which is stock and 50 ms away
    quiet: int = 30  # ms without a frame, after which it has finished drawing


def contenders() -> dict[str, Contender]:
    root = str(Path(__file__).parents[1])
    peer = f"import sys; sys.path.append({root!r})\nfrom benchmarks import peers\npeers.{{}}()"
    found = {"empty": Contender(peer.format("empty"))}
    for name in ("interact", "ipympl", "plotly", "bqplot"):
        found[name] = Contender(peer.format(name), quiet=300 if name == "interact" else 120)
    found["a teacher's Lab"] = Contender(peer.format("teachers_lab"), quiet=120)
    for name, (module, call, dearest) in LABS.items():
        code = f"import numpy as np\nfrom course_utils.labs.{module} import *\nlab = {call}\n"
        found[name] = Contender(code + "lab")
        if dearest:
            found[f"{name}, dearest"] = Contender(f"{code}lab.set(**{dearest})\nlab")
    for server in ("stock", "hub"):
        for name in ("interact", "bqplot", "descent"):
            found[f"{name}, {server}"] = found[name]._replace(server=server)
    return found


def key_presses(grip: Any, quiet: int) -> list[float]:
    """To and fro. The first two are to warm up."""
    page, delays = grip.page, []
    at_its_end = grip.evaluate(
        "grip => grip.ariaValueNow && grip.ariaValueNow == grip.ariaValueMax"
    )
    keys = ["ArrowLeft", "ArrowRight"] if at_its_end else ["ArrowRight", "ArrowLeft"]
    grip.focus()
    for press in range(PRESSES + 2):
        page.wait_for_timeout(random.uniform(0, 17))  # anywhere within a frame
        page.keyboard.press(keys[press % 2])
        delays.append(page.evaluate(SETTLED, quiet))
    return delays[2:]


def drag_rate(grip: Any, course: list[float]) -> float:
    mouse = grip.page.mouse
    mouse.move(*browser.centre(grip))
    mouse.down()
    rate = grip.evaluate(DRAG, course)
    mouse.up()
    return rate


def show(page: Any, contender: Contender) -> Any:
    area = browser.run_code(page, contender.code)
    area.locator(".noUi-handle, .lab-handle").first.wait_for()
    page.wait_for_timeout(8 * contender.quiet)
    return area


def measure(page: Any, contender: Contender) -> dict[str, tuple[list[float], float]]:
    """The delays and the frame rate of its first slider, and of each kind of handle."""
    area, found = show(page, contender), {}
    for kind, css in [("handle", ".lab-point, .lab-bearing"), ("3-D view", ".lab-view")]:
        if (grip := area.locator(css).first).count():
            x, y = browser.centre(grip)
            found[kind] = key_presses(grip, contender.quiet), drag_rate(grip, [x, y, 70, 70])
    if (grip := area.locator(".noUi-handle").first).count():
        if found:  # the handle has moved the start, and may have made the run a short one
            area = show(page, contender)
        track = area.locator(".noUi-base").first.bounding_box()
        course = [track["x"] + 0.46 * track["width"], track["y"], 0.44 * track["width"], 0]
        found["slider"] = key_presses(grip, contender.quiet), drag_rate(grip, course)
    page.wait_for_function(f"{browser.NOTEBOOK}.sessionContext.kernelDisplayStatus == 'idle'")
    return found


def with_yardstick(names: list[str]) -> list[str]:
    """A machine's speed drifts, so time the empty widget all through the run."""
    fours = (names[first : first + 4] for first in range(0, len(names), 4))
    return [name for four in fours for name in ("empty", *four)]


@contextlib.contextmanager
def page_on(server: str, chromium: Any, folder: Path) -> Iterator[Any]:
    command = browser.LAUNCHER if server == "launcher" else browser.STOCK
    with contextlib.ExitStack() as stack:
        notebook = stack.enter_context(browser.jupyterlab(chromium, folder, command))
        page = stack.enter_context(notebook("timed.ipynb"))
        if server == "hub":
            near, token = urlsplit(page.url), page.evaluate(TOKEN)
            far = stack.enter_context(delayed(near.port, round_trip=0.05))
            page.goto(f"http://127.0.0.1:{far}{near.path}?token={token}")
            browser.wait_for_kernel(page)
            stack.callback(browser.wait_for_kernel, page)
            stack.callback(page.goto, near.geturl())  # before the proxy closes
        yield page


def main(rounds: int, only: list[str]) -> None:
    everyone = contenders()
    chosen = {n: c for n, c in everyone.items() if n != "empty" and any(t in n for t in only)}
    delays, rates = collections.defaultdict(list), collections.defaultdict(list)
    with tempfile.TemporaryDirectory() as folder, browser.chromium() as chromium:
        browser.write_notebook(Path(folder, "timed.ipynb"), "")
        for server in sorted({contender.server for contender in chosen.values()}):
            with page_on(server, chromium, Path(folder)) as page:
                page.locator(".jp-Cell").first.evaluate(WATCH)
                names = [n for n, c in chosen.items() if c.server == server] * rounds
                for name in with_yardstick(names) if server == "launcher" else names:
                    for grip, (times, rate) in measure(page, everyone[name]).items():
                        delays[name, grip] += times
                        rates[name, grip].append(rate)
    ms = {row: statistics.median(times) for row, times in delays.items()}
    fps = {row: statistics.median(found) for row, found in rates.items()}
    print("| | moved by | key press, ms | × empty | drag, frames/s | × empty |")
    print("|---|---|--:|--:|--:|--:|")
    for row in ms:
        slower, smoother = ms[row] / ms["empty", "slider"], fps[row] / fps["empty", "slider"]
        numbers = f"{ms[row]:.0f} | {slower:.2f} | {fps[row]:.1f} | {smoother:.2f}"
        print(f"| {' | '.join(row)} | {numbers} |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=2)
    parser.add_argument("--only", nargs="+", default=[""], help="parts of the rows' names")
    main(**vars(parser.parse_args()))
