"""What nbval must overlook when it compares a run with the stored outputs."""

import pytest


def pytest_collectstart(collector: pytest.Collector) -> None:
    """refresh_notebooks.py stores a line of LaTeX in place of each dead widget."""
    if hasattr(collector, "skip_compare"):
        collector.skip_compare += ("text/latex",)


def pytest_itemcollected(item: pytest.Item) -> None:
    """`interact` draws before it shows its sliders in ipywidgets 8, and after in 7. Allow both."""

    def sliders_last(outputs: list[dict]) -> list[dict]:
        return sorted(outputs, key=lambda output: text_of(output).startswith("interactive("))

    compare = item.compare_outputs
    item.compare_outputs = lambda ran, stored: compare(sliders_last(ran), sliders_last(stored))


def text_of(output: dict) -> str:
    return output.get("data", {}).get("text/plain", "")
