"""refresh_notebooks.py stores a line of LaTeX in place of each dead widget. No run gives that."""


def pytest_collectstart(collector):
    if hasattr(collector, "skip_compare"):
        collector.skip_compare += ("text/latex",)
