"""The link between page and kernel, tuned for widgets."""

import asyncio
import re
from functools import cached_property
from hmac import compare_digest
from typing import Any, cast

from jupyter_client.session import DELIM
from jupyter_server.services.kernels.connection.channels import ZMQChannelsWebsocketConnection

BRIEF = 0.2  # seconds; a widget's move that ends sooner is not announced as "busy"
# pip pairs ipywidgets 7.7 with the page's scripts for ipywidgets 8. Those can show its widgets,
# but refuse any that asks for scripts of version 1.2.0 or 1.5.0. So each asks for any version.
OLD_SCRIPTS = re.compile(rb'_module_version": ?"1\.[25]\.0"')
ANY_SCRIPTS = b'_module_version": "*"'


class WidgetConnection(ZMQChannelsWebsocketConnection):
    """Sends each message at once, and does not show the kernel as busy for a brief move.

    At each change between busy and idle, JupyterLab lays out its toolbar and fetches its tab's
    icon. At sixty moves a second that costs more than drawing the lab.
    """

    @cached_property
    def _held(self) -> dict[str, asyncio.TimerHandle]:
        """Each "busy", by the id of its move."""
        return {}

    def connect(self) -> Any:
        # Nagle's algorithm would hold every widget to 20 frames a second.
        self.websocket_handler.set_nodelay(True)
        return super().connect()

    def handle_outgoing_message(self, stream: str, outgoing_msg: list[Any]) -> None:
        send = super().handle_outgoing_message
        identities, signed = self.session.feed_identities(outgoing_msg)
        # The parts are the header, the request, metadata, the content, and any buffers.
        signature, *parts = cast(list[bytes], signed)
        # Only a message that the kernel really signed may be changed and signed again.
        if OLD_SCRIPTS.search(parts[3]) and compare_digest(signature, self.session.sign(parts[:4])):
            parts[3] = OLD_SCRIPTS.sub(ANY_SCRIPTS, parts[3])
            outgoing_msg = [*identities, DELIM, self.session.sign(parts[:4]), *parts]
        move, state = self._state_of_move(parts)
        if state == "busy":
            loop = asyncio.get_running_loop()
            self._held[move] = loop.call_later(BRIEF, send, stream, outgoing_msg)
            return
        if state == "idle" and move in self._held:
            self._held.pop(move).cancel()
        send(stream, outgoing_msg)  # "idle" too: a slider waits for it before it moves again

    def disconnect(self) -> Any:
        for busy in self._held.values():
            busy.cancel()
        return super().disconnect()

    def _state_of_move(self, parts: list[bytes]) -> tuple[str, str]:
        """The move's id and the kernel's state, if this is the status of a widget's move."""
        header, request = map(self.session.unpack, parts[:2])
        if header["msg_type"] != "status" or request.get("msg_type") != "comm_msg":
            return "", ""
        return request["msg_id"], self.session.unpack(parts[3])["execution_state"]
