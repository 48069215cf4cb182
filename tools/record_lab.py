"""Record the README's animation from lesson 05 in real JupyterLab: python -m tools.record_lab"""

import io
import tempfile
from pathlib import Path

from PIL import Image

from course_utils.launch import lessons

from . import browser


def record() -> list[Image.Image]:
    frames, lesson = [], lessons()[5]
    with (
        tempfile.TemporaryDirectory() as folder,
        browser.chromium() as chromium,
        browser.jupyterlab(chromium, Path(folder)) as notebook,
        notebook(lesson.name) as page,
    ):
        browser.command(page, "notebook:run-all-cells")
        area = browser.scroll_to_cell(page, browser.cells_with(r"descent_lab\(\)", lesson)[0])
        lab, picture = area.locator(".widget-vbox"), area.locator("svg[role=img]")
        eta, iterations = (area.locator(".noUi-handle").nth(i) for i in range(2))

        def press(key: str, times: int) -> None:
            for _ in range(times):
                with browser.changing(picture):
                    page.keyboard.press(key)

        iterations.focus()
        press("ArrowLeft", 10)
        for handle, strides in [(iterations, [1] * 8 + [2] * 14), (eta, [3] * 22 + [1] * 10)]:
            handle.focus()
            for stride in strides:
                frames.append(Image.open(io.BytesIO(lab.screenshot())).convert("RGB"))
                press("ArrowRight", stride)
    return frames


if __name__ == "__main__":
    frames = record()
    frames = frames[-16:] + frames[:-16]  # a viewer that shows only one frame gets a zigzag
    palette = frames[0].quantize(128)  # with one palette, a frame stores only what changed
    frames = [frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames]
    pauses = [1500 if i == 15 else 130 for i in range(len(frames))]
    gif = Path(__file__).parents[1] / "docs/lab.gif"
    frames[0].save(gif, save_all=True, append_images=frames[1:], duration=pauses, loop=0)
