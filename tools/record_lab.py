"""Record the README's animation of lesson 05's lab in JupyterLab: python -m tools.record_lab"""

import io
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

from . import browser

LAB = """
from course_utils.labs.descent import descent_lab
lab = descent_lab()
lab.set(eta=0.3, iterations=40)
lab
"""
TOUR = [(0, 0), (0, -150), (60, -170), (160, -130), (165, 0), (60, 12), (0, 0)]  # from the start
POINTER = np.array([(0, 0), (0, 17), (4, 13), (7, 20), (10, 19), (7, 12), (12, 12)])


def record() -> list[Image.Image]:
    frames = []
    with (
        tempfile.TemporaryDirectory() as folder,
        browser.chromium() as chromium,
        browser.jupyterlab(chromium, Path(folder)) as notebook,
    ):
        browser.write_notebook(Path(folder, "lab.ipynb"), "")
        with notebook("lab.ipynb") as page:
            lab = browser.run_code(page, LAB).locator(".lab-whole")

            def drag(course: np.ndarray) -> None:
                page.mouse.move(*course[0])
                page.mouse.down()
                for x, y in course:
                    page.mouse.move(x, y)
                    page.wait_for_timeout(150)
                    box = lab.bounding_box()
                    frame = Image.open(io.BytesIO(page.screenshot(clip=box))).convert("RGB")
                    # A screenshot leaves the pointer out.
                    arrow = POINTER + [x - box["x"], y - box["y"]]
                    ImageDraw.Draw(frame).polygon(arrow.ravel().tolist(), "black", "white")
                    frames.append(frame)
                page.mouse.up()

            corners = np.add(browser.centre(lab.locator(".lab-handle")), TOUR)
            drag(np.vstack(np.linspace(corners[:-1], corners[1:], 6, axis=1)))
            x, y = browser.centre(lab.locator(".noUi-handle").first)
            track = lab.locator(".noUi-base").first.bounding_box()
            drag(np.linspace((x, y), (track["x"] + 0.95 * track["width"], y), 18))
    return frames


if __name__ == "__main__":
    frames = record()
    palette = frames[0].quantize(128)  # with one palette, a frame stores only what changed
    frames = [frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames]
    pauses = [110] * (len(frames) - 1) + [1500]
    gif = Path(__file__).parents[1] / "docs/lab.gif"
    frames[0].save(gif, save_all=True, append_images=frames[1:], duration=pauses, loop=0)
