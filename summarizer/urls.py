"""One spelling for each web address."""

from urllib.parse import urlsplit

_DEFAULT_PORTS = {"http": ":80", "https": ":443"}


def site_root(url: str) -> str:
    """A web address less its query, fragment, default port and trailing slash. Raises `ValueError` if it is not one."""
    parts = urlsplit(url.strip())
    if parts.scheme not in _DEFAULT_PORTS or not parts.hostname or parts.port == 0:
        raise ValueError("write a full address that starts with https://")
    if "@" in parts.netloc:
        raise ValueError("leave the user name and password out of the address")
    host = parts.netloc.lower().removesuffix(_DEFAULT_PORTS[parts.scheme])
    return f"{parts.scheme}://{host}{parts.path.rstrip('/')}"
