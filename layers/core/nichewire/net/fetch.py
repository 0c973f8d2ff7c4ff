"""One guarded request, within limits of time, size and redirects. Every HTTP quirk belongs here."""

import zlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from http.client import responses

import httpx

from nichewire.errors import Refusal
from nichewire.net.guard import Endpoint, GuardedTransport

USER_AGENT = "Nichewire/0.1 (news feed reader)"
MAX_BYTES = 20_000_000  # after decompression; the largest podcast feeds are about half of this
MAX_REDIRECTS = 8
PERMANENT = (301, 308)
# All that follows a redirect to another host. The rest may hold a token.
HARMLESS_HEADERS = ("user-agent", "accept", "accept-encoding", "if-none-match", "if-modified-since")


class FetchError(Refusal):
    """No usable reply came. The message is for the admin, and never holds the address's path or query."""


@dataclass(frozen=True)
class Request:
    url: str
    headers: Mapping[str, str] = field(default_factory=dict)
    seconds: float = 20
    method: str = "GET"
    body: bytes | None = None


@dataclass(frozen=True)
class Reply:
    url: str  # after redirects
    status: int
    headers: httpx.Headers
    body: bytes
    moved: bool = False  # it was redirected, and only permanently

    def checked(self) -> "Reply":
        """Itself, if it is a success."""
        if self.status != 200:
            raise FetchError(
                f"The server answered {self.status} {responses.get(self.status, '')}".strip() + "."
            )
        return self


def fetch(request: Request, named: frozenset[Endpoint] = frozenset()) -> Reply:
    """Any status is a reply. `named` are the endpoints that may be private."""
    # A client of its own for each request, because threads queue up behind a shared pool.
    transport = GuardedTransport(named, request.seconds)
    try:
        with httpx.Client(transport=transport, trust_env=False) as client:
            return _follow(client, request)
    except httpx.TimeoutException:
        raise FetchError(f"Timed out after {request.seconds:g} seconds.") from None
    except httpx.ConnectError as error:
        if "CERTIFICATE" in str(error):
            raise FetchError(f"The site's certificate is not valid: {error}") from None
        raise FetchError(f"Could not connect: {error}") from None
    except (httpx.InvalidURL, httpx.UnsupportedProtocol, httpx.LocalProtocolError, UnicodeError):
        raise FetchError("The address or a header is not valid for HTTP.") from None
    except (httpx.HTTPError, zlib.error) as error:
        raise FetchError(f"The reply was broken or cut off ({type(error).__name__}).") from None


def _follow(client: httpx.Client, request: Request) -> Reply:
    headers = httpx.Headers({"user-agent": USER_AGENT, "accept-encoding": "gzip"})
    headers.update(request.headers)
    outgoing = client.build_request(request.method, request.url, headers=headers, content=request.body)
    statuses: list[int] = []
    for _ in range(MAX_REDIRECTS + 1):
        response = client.send(outgoing, stream=True)
        if response.next_request is None:
            moved = bool(statuses) and all(status in PERMANENT for status in statuses)
            return Reply(str(response.url), response.status_code, response.headers, _body(response), moved)
        response.close()
        statuses.append(response.status_code)
        outgoing = response.next_request
        if outgoing.url.netloc != response.url.netloc:
            if outgoing.method != "GET":
                raise FetchError("The request was redirected to another host. Give the new address.")
            for name in headers.keys() - HARMLESS_HEADERS:
                outgoing.headers.pop(name, None)
    raise FetchError(f"More than {MAX_REDIRECTS} redirects.")


def _body(response: httpx.Response) -> bytes:
    # httpx would inflate each chunk whole, however large it turns out.
    encoding = response.headers.get("content-encoding", "").lower()
    inflater = zlib.decompressobj(zlib.MAX_WBITS | 32) if encoding in ("gzip", "x-gzip", "deflate") else None
    body = bytearray()
    for chunk in response.iter_raw():
        body += inflater.decompress(chunk, MAX_BYTES + 1 - len(body)) if inflater else chunk
        if max(len(body), response.num_bytes_downloaded) > MAX_BYTES:
            raise FetchError(f"The reply is larger than {MAX_BYTES // 1_000_000} MB.")
    return bytes(body)
