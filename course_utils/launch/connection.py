"""The link between page and kernel, tuned for sliders."""

import asyncio
from typing import Any

from jupyter_server.services.kernels.connection.channels import ZMQChannelsWebsocketConnection

BRIEF = 0.2  # seconds; a widget's move that ends sooner is not announced as "busy"


class WidgetConnection(ZMQChannelsWebsocketConnection):
    """Sends each message at once, and does not show the kernel as busy for a brief move.

    At each change between busy and idle, JupyterLab lays out its toolbar and fetches its tab's
    icon. At sixty moves a second that costs more than drawing the lab.
    """

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self._held: dict[str, asyncio.TimerHandle] = {}  # each "busy", by the id of its move

    def connect(self) -> Any:
        # Nagle's algorithm would hold every widget to 20 frames a second.
        self.websocket_handler.set_nodelay(True)
        return super().connect()

    def handle_outgoing_message(self, stream: str, outgoing_msg: list[Any]) -> None:
        send = super().handle_outgoing_message
        move, state = self._state_of_move(outgoing_msg)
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

    def _state_of_move(self, message: list[Any]) -> tuple[str, str]:
        """The move's id and the kernel's state, if this is the status of a widget's move."""
        _identities, parts = self.session.feed_identities(message)
        header, request = map(self.session.unpack, parts[1:3])
        if header["msg_type"] != "status" or request.get("msg_type") != "comm_msg":
            return "", ""
        return request["msg_id"], self.session.unpack(parts[4])["execution_state"]
