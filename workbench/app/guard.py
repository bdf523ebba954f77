"""Keeps other sites out of the app, and the app's pages from contacting anything else."""

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

LOOPBACK_NAMES = ("127.0.0.1", "localhost")
POLICY = (
    "default-src 'self' data: blob: 'unsafe-inline' 'unsafe-eval'; "
    "connect-src 'self' data: blob: ws://{host}; form-action 'self'; frame-ancestors 'self'"
)


class OwnPagesOnly:
    """Refuses a foreign Host (DNS rebinding) and a foreign Origin, on every route.

    Streamlit checks only its WebSocket, and on meeting a foreign Origin it asks a service on the
    internet for this machine's address. So this runs first.
    """

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self.app(scope, receive, send)
        headers = Headers(scope=scope)
        host = headers.get("host", "")
        name, _, port = host.partition(":")
        own = name.lower() in LOOPBACK_NAMES and (port or "80").isdecimal()
        if not own or headers.get("origin", f"http://{host}") != f"http://{host}":
            if scope["type"] == "websocket":
                return await send({"type": "websocket.close", "code": 1008})
            refusal = PlainTextResponse("The workbench answers only its own address.", 403)
            return await refusal(scope, receive, send)

        async def send_with_policy(message: Message) -> None:
            if message["type"] == "http.response.start":
                answer = MutableHeaders(scope=message)
                answer["Content-Security-Policy"] = POLICY.format(host=host)
                if scope["path"].startswith("/media/"):
                    answer["Cache-Control"] = "no-store"  # no evidence in the browser's cache
            await send(message)

        await self.app(scope, receive, send_with_policy)
