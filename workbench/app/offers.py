"""Work that a screen offers to its own components, at addresses that cannot be guessed.

A picture is drawn only when the browser asks, so a click waits for no scan. A change is posted,
as a message to the script would be lost with the click that leaves the screen.
"""

import hmac
import secrets
import threading
from collections import OrderedDict
from collections.abc import Callable

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

from core.errors import InputError
from workbench.collection.lock import is_locked
from workbench.jobs.faults import log_fault

MOST_OFFERED = 5000

_SECRET = secrets.token_bytes()
_offered: OrderedDict[str, Callable[[bytes], Response]] = OrderedDict()
_listing = threading.Lock()
_drawing = threading.Lock()  # one at a time, so that pictures of one page decode it once


def offer_picture(key: object, draw: Callable[[], bytes], mime: str) -> str:
    """Its address. `key` names everything that the picture depends on."""

    def answer(_: bytes) -> Response:
        with _drawing:
            return Response(draw(), media_type=mime, headers={"Cache-Control": "no-store"})

    return _offer("pictures", key, answer)


def offer_change(key: object, save: Callable[[bytes], str]) -> str:
    """An address to post to. The answer is what `save` returns, or why it was refused."""
    return _offer("changes", key, lambda body: PlainTextResponse(save(body)))


def _offer(kind: str, key: object, answer: Callable[[bytes], Response]) -> str:
    address = f"/{kind}/{hmac.new(_SECRET, ascii(key).encode(), 'sha256').hexdigest()[:32]}"
    with _listing:
        _offered[address] = answer
        _offered.move_to_end(address)
        if len(_offered) > MOST_OFFERED:
            _offered.popitem(last=False)
    return address


async def _answer(request: Request) -> Response:
    answer = _offered.get(request.url.path)
    if answer is None or is_locked():
        return PlainTextResponse("This screen is out of date. Try again.", 404)
    try:
        return await run_in_threadpool(answer, await request.body())
    except InputError as error:
        return PlainTextResponse(str(error), 409)
    except Exception as error:
        return PlainTextResponse(str(log_fault(error)), 500)


ROUTES = Route("/pictures/{token}", _answer), Route("/changes/{token}", _answer, methods=["POST"])
