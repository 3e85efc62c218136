"""The file that holds an account's OAuth token: made once by a person, and only read by the bot."""

import configparser
import socket
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from http.client import HTTPException
from pathlib import Path
from typing import Any

import httplib2
from launchpadlib.credentials import AnonymousAccessToken, Credentials
from lazr.restfulclient.errors import CredentialsFileError, HTTPError

from connectors.errors import AccessError, UnavailableError
from connectors.launchpad.settings import web_root
from summarizer.errors import InputError

_CONSUMER = "bugbrief"
_TIMEOUT = 30
_UNAUTHORIZED = {401: "Access has not been granted yet", 403: "Access was declined"}


def load(path: Path | None) -> Any:
    """The credentials in the file, or anonymous ones. Unlike `Launchpad.login_with`, it never starts a login."""
    if path is None:
        return Credentials(_CONSUMER, access_token=AnonymousAccessToken())
    try:
        return Credentials.from_string(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        fault = f"cannot be read ({error.strerror})"
    except UnicodeDecodeError:
        fault = "is not UTF-8 text"
    except (configparser.Error, CredentialsFileError):  # These quote the file's lines, so they are not chained.
        fault = "holds no Launchpad token"
    raise InputError(f"The credentials file {path} {fault}. Make it with `bugbrief login launchpad`.")


def authorize(site: str, path: Path, visit: Callable[[str], None], *, private: bool) -> None:
    """Save a token to `path`, once `visit` has had a person approve it at the address that it is given."""
    web = f"{web_root(site)}/"
    # A consumer's name asks for one level of access. An application's name would ask for all of them.
    credentials = Credentials(_CONSUMER)
    with _talking_to(web):
        page = credentials.get_request_token(web_root=web)
    visit(f"{page}&allow_permission={'WRITE_PRIVATE' if private else 'WRITE_PUBLIC'}")
    with _talking_to(web):
        credentials.exchange_request_token_for_access_token(web)
    try:
        path.touch(0o600)
        path.chmod(0o600)
        credentials.save_to_path(path)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from None


@contextmanager
def _talking_to(web: str) -> Iterator[None]:
    # The SDK's token requests take no time-out of their own.
    before = socket.getdefaulttimeout()
    socket.setdefaulttimeout(_TIMEOUT)
    try:
        yield
    except HTTPError as error:
        if reason := _UNAUTHORIZED.get(error.response.status):
            raise AccessError(f"{reason}, so nothing was saved. Run the command again.") from None
        raise UnavailableError(f"{web} answered {error.response.status}. Try again later.") from None
    except (OSError, HTTPException, httplib2.HttpLib2Error, KeyError, ValueError) as error:
        raise UnavailableError(f"No token came from {web} ({type(error).__name__}).") from None
    finally:
        socket.setdefaulttimeout(before)
