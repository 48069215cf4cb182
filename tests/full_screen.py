"""What must hold of a lab that fills the screen, in JupyterLab and on the site alike."""

import pytest
from playwright.sync_api import expect

from tools import browser


def check(lab, track):
    page = lab.page
    page.wait_for_function("document.fullscreenElement?.style.getPropertyValue('--zoom')")
    width, height = page.viewport_size["width"], page.viewport_size["height"]
    for part in lab.locator(".lab-control, .lab-strip, .lab-reading, .lab-full-screen").all():
        expect(part).to_be_in_viewport(ratio=0.99)
    strips = [strip.bounding_box() for strip in lab.locator(".lab-strip").all()]
    assert sum(it["width"] for it in strips) > 0.95 * width or strips[0]["height"] > 0.6 * height
    box = lab.get_by_role("textbox").first
    assert box.bounding_box()["height"] > height / 25

    handle = lab.locator(".lab-point").first
    x, y = browser.centre(handle)
    browser.pull(handle, width / 30, -height / 15)
    page.wait_for_timeout(500)
    # A handle moves in notches, of about a hundredth of its panel.
    assert browser.centre(handle) == pytest.approx(
        (x + width / 30, y - height / 15), abs=width / 300
    )

    slider, values = lab.locator(track).first, []
    place = slider.bounding_box()
    for share in (0.02, 0.5, 0.98):
        page.mouse.click(place["x"] + share * place["width"], place["y"] + place["height"] / 2)
        page.wait_for_timeout(500)
        values.append(float(box.input_value()))
    low, middle, high = values
    assert low < high and middle == pytest.approx((low + high) / 2, abs=(high - low) / 40)
    assert [strip.bounding_box() for strip in lab.locator(".lab-strip").all()] == strips
