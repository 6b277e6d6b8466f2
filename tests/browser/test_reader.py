"""nbconvert's lab page, which is what nbviewer serves, with no kernel and no network."""

from functools import cache

import pytest
from browsing import violations
from lessons import FIRST, LESSONS, ROOT
from nbconvert import HTMLExporter
from playwright.sync_api import expect

from course.layout import notebook_in


@cache
def static_page(lesson):
    return HTMLExporter(template_name="lab").from_filename(notebook_in(ROOT / "release", lesson))[0]


@pytest.mark.parametrize("lesson", LESSONS)
def test_every_figure_shows_and_every_slider_moves_on_a_phone(page, lesson):
    page.set_viewport_size({"width": 390, "height": 800})
    page.set_content(static_page(lesson))
    explorers = page.locator(".course-explorer").all()
    assert explorers
    for explorer in explorers:
        expect(explorer.locator("svg").first).to_be_visible()
        assert explorer.evaluate("e => e.scrollWidth <= e.clientWidth + 1")
        for slider in explorer.get_by_role("slider").all():
            start, readouts = slider.input_value(), set()
            for key, end in [("Home", "0"), ("End", slider.get_attribute("max"))]:
                slider.press(key)
                assert slider.input_value() == end
                readouts.add(explorer.get_by_role("status").inner_text())
            assert len(readouts) == 2
            slider.fill(start)
    images = page.locator("img").evaluate_all("all => all.map(i => [i.naturalWidth, i.alt])")
    assert images and all(width and len(alt) > 40 for width, alt in images)
    assert violations(page, ".course-explorer") == {}


def test_with_scripts_off_an_explorer_is_a_picture(browser):
    with browser.new_context(java_script_enabled=False, offline=True) as context:
        page = context.new_page()
        page.set_content(static_page(FIRST))
        expect(page.locator(".course-explorer img").first).to_be_visible()
        expect(page.get_by_role("slider")).to_have_count(0)
