"""Where Redis is. The URL holds a password, so nothing here puts it, or a piece of it, in a message."""

import re
import ssl
from dataclasses import dataclass, field
from typing import Any, Self
from urllib.parse import parse_qsl, quote, urlsplit

from nmt.errors import NmtError

_TLS_FILES = {"ssl_ca_certs", "ssl_certfile", "ssl_keyfile"}
_ADVICE = "NMT_BROKER_URL must look like redis://:PASSWORD@HOST:6379/0, or start with rediss:// for TLS."


@dataclass(frozen=True)
class Address:
    """A checked broker URL, in the parts that redis-py and Celery each need."""

    name: str  # host and port, safe to show
    location: str = field(repr=False)  # what follows the scheme, without the options
    tls: dict[str, Any]  # redis-py's options; empty for plain TCP

    @classmethod
    def parse(cls, url: str | None) -> Self:
        """Check `url`. With TLS, the server's certificate and name are always verified."""
        if url is None:
            raise NmtError("Set NMT_BROKER_URL to the address of Redis, such as redis://:PASSWORD@localhost:6379/0.")
        try:
            # Generated passwords hold marks such as / and #, which users do not think to escape.
            parts = urlsplit(re.sub(r"(?<=://).*(?=@)", lambda login: quote(login[0], safe=":%"), url, count=1))
            name = f"{parts.hostname}:{parts.port or 6379}"
            options: dict[str, Any] = dict(parse_qsl(parts.query, strict_parsing=True))
        except ValueError:
            raise NmtError(_ADVICE) from None
        if not (
            parts.scheme in ("redis", "rediss")
            and parts.hostname
            and re.fullmatch(r"(/[0-9]*)?", parts.path)
            and not parts.fragment
            and options.keys() <= (_TLS_FILES if parts.scheme == "rediss" else set())
        ):
            raise NmtError(_ADVICE)
        if parts.scheme == "rediss":
            options |= {"ssl_cert_reqs": ssl.CERT_REQUIRED, "ssl_check_hostname": True}
        return cls(name, parts.netloc + parts.path, options)
