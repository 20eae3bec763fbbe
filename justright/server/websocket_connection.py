"""A kernel WebSocket connection with Nagle's algorithm disabled."""

from asyncio import Future

from jupyter_server.services.kernels.connection.channels import ZMQChannelsWebsocketConnection


class NoDelayConnection(ZMQChannelsWebsocketConnection):
    """Sends each kernel message to the browser without delay.

    A slider waits for the kernel's short "idle" message before it sends its next value. Nagle's
    algorithm delays a short message until the previous one is acknowledged, which adds about
    40 ms to every frame of a drag, and to every caption.
    """

    def connect(self) -> Future[None] | None:
        """Set TCP_NODELAY, and connect to the kernel."""
        self.websocket_handler.set_nodelay(True)
        return super().connect()
