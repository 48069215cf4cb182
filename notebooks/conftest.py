"""refresh_notebooks.py stores a line of LaTeX in place of each dead widget. No run gives that."""

import pytest


def pytest_collectstart(collector: pytest.Collector) -> None:
    if hasattr(collector, "skip_compare"):
        collector.skip_compare += ("text/latex",)
