"""JupyterLab, set up for the labs. No configuration is written: this holds for one server only."""

from pathlib import Path
from urllib.parse import quote

from jupyterlab.labapp import LabApp
from traitlets.config import Config

from .. import locale
from ..saving import before_save
from .connection import WidgetConnection, ZMQChannelsWebsocketConnection


def serve(folder: Path, notebook: Path, options: list[str], given: Config, language: str) -> None:
    """Open `notebook` in `folder`. JupyterLab's `options`, parsed in `given`, overrule ours."""
    settings = [
        ("ServerApp", "root_dir", str(folder)),
        ("LabApp", "default_url", f"/lab/tree/{quote(notebook.as_posix())}"),
    ]
    if language != locale.ENGLISH:  # overrides.json there gives the menus their language
        settings.append(("LabApp", "app_settings_dir", str(locale.HERE / language)))
    ours = [f"--{app}.{name}={value}" for app, name, value in settings if name not in given[app]]
    server = LabApp.initialize_server(ours + options)
    server.contents_manager.register_pre_save_hook(before_save)  # beside the user's own hooks
    # A gateway, or the user, may have chosen another class.
    if server.kernel_websocket_connection_class is ZMQChannelsWebsocketConnection:
        server.web_app.settings["kernel_websocket_connection_class"] = WidgetConnection
    server.start()
