"""Selectors for a slider's parts, and a touch swipe, which Playwright lacks."""

import numpy as np
from playwright.sync_api import Page

# In ipywidgets 8, and in 7.
SLIDER_HANDLE = ".noUi-handle, .ui-slider-handle"
SLIDER_TRACK = ".noUi-base, .ui-slider"
SWIPE_POINT_COUNT = 9


def swipe(page: Page, start: tuple[float, float], end: tuple[float, float]) -> None:
    """Drag one finger from `start` to `end`, in CSS pixels."""
    session = page.context.new_cdp_session(page)
    for index, (x, y) in enumerate(np.linspace(start, end, SWIPE_POINT_COUNT)):
        event_type = "touchMove" if index else "touchStart"
        event = {"type": event_type, "touchPoints": [{"x": x, "y": y}]}
        session.send("Input.dispatchTouchEvent", event)
    session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
