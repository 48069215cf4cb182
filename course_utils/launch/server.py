"""JupyterLab, set up for the labs. No configuration is written: this holds for one server only."""

from pathlib import Path
from urllib.parse import quote

from jupyterlab.labapp import LabApp
from traitlets.config import Config

from .. import locale
from ..saving import before_save


def serve(folder: Path, notebook: str, options: list[str], given: Config, language: str) -> None:
    """Open `notebook` in `folder`. JupyterLab's `options`, parsed in `given`, overrule ours."""
    settings = [
        ("ServerApp", "root_dir", str(folder)),
        ("ServerApp", "kernel_websocket_connection_class", f"{__package__}.WidgetConnection"),
        ("LabApp", "default_url", f"/lab/tree/{quote(notebook)}"),
    ]
    if language != locale.ENGLISH:  # overrides.json there gives the menus their language
        settings.append(("LabApp", "app_settings_dir", str(locale.HERE / language)))
    ours = [f"--{app}.{name}={value}" for app, name, value in settings if name not in given[app]]
    server = LabApp.initialize_server(ours + options)
    server.contents_manager.register_pre_save_hook(before_save)  # beside the user's own hooks
    server.start()
