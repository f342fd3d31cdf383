"""What every request and response passes through: size limits, cross-site writes, and safe headers."""

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from app import limits

POLICY = "default-src 'self'; img-src 'self' data:; base-uri 'self'; form-action 'self'; object-src 'none'"
FORM_OVERHEAD = 2**16


class Guards:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        headers = Headers(scope=scope)
        most = limits.RUN_FILE_BYTES if scope["path"].endswith("/import") else limits.UPLOAD_BYTES
        received = 0

        def check_size(size: int) -> None:
            if size > most + FORM_OVERHEAD:
                raise HTTPException(413, f"body: The limit is {most // 2**20} MB. Send less.")

        async def guarded_receive() -> Message:
            # An error that is raised while a route reads its body gets the usual answer.
            nonlocal received
            check_size(int(headers.get("content-length", 0)))
            message = await receive()
            received += len(message.get("body", b""))
            check_size(received)
            return message

        async def guarded_send(message: Message) -> None:
            if message["type"] == "http.response.start":
                outgoing = MutableHeaders(scope=message)
                outgoing.setdefault("content-security-policy", _policy(scope))
                outgoing.setdefault("cache-control", "no-cache")
                outgoing["x-content-type-options"] = "nosniff"
                outgoing["referrer-policy"] = "same-origin"
            await send(message)

        if scope["method"] not in ("GET", "HEAD") and _is_cross_site(headers):
            refusal = {"detail": "origin: Another website may not write to this server. Use its own page."}
            return await JSONResponse(refusal, 403)(scope, receive, guarded_send)
        return await self.app(scope, guarded_receive, guarded_send)


def _policy(scope: Scope) -> str:
    """Only an embedded run may be framed by other sites, which could otherwise trick a teacher's clicks."""
    is_embedded = scope["path"].removeprefix(scope.get("root_path", "")) == "/embed"
    return POLICY if is_embedded else f"{POLICY}; frame-ancestors 'self'"


def _is_cross_site(headers: Headers) -> bool:
    """Browsers say where a request comes from, in the first header only on https and localhost."""
    if site := headers.get("sec-fetch-site"):
        return site not in ("same-origin", "none")
    origin = headers.get("origin")
    return origin is not None and origin.partition("://")[2] != headers.get("host")
