"""Who the bot is on GitHub: a user's token, an installation's token as in Actions, an App, or nobody."""

from contextlib import suppress

from github import Auth
from jwt import PyJWTError
from pydantic import AliasPath, BaseModel, Field

from connectors.errors import AccessError, GoneError, RefusedError
from connectors.github.api import Api
from connectors.github.replies import BOT_SUFFIX, User, owner_of
from connectors.github.settings import GitHubSettings
from summarizer.credentials import secret_from
from summarizer.errors import InputError

_ACTIONS_LOGIN = "github-actions[bot]"


class _App(BaseModel):
    slug: str


class _Installation(BaseModel):
    id: int
    permissions: dict[str, str] = {}


class _Viewer(BaseModel):
    login: str = Field(default=_ACTIONS_LOGIN, validation_alias=AliasPath("data", "viewer", "login"))


class Account:
    """One credential for every repository."""

    def __init__(self, api: Api, login: str) -> None:
        self._api = api
        self.login = login
        self.is_installation = login.lower().endswith(BOT_SUFFIX)
        """It is an App, as the token of Actions is too."""

    def api(self, project: str) -> Api:
        return self._api

    def forget(self, project: str) -> None:
        """Drop whatever was fetched to reach this repository, since it has stopped working."""

    def check_rights(self, project: str) -> str | None:
        """Only a classic token lists what it may do."""
        reply = self._api.get(f"/repos/{project}")
        if (scopes := reply.headers.get("x-oauth-scopes")) is None:
            return "GitHub does not tell what this token may do. It needs the permission Issues: read and write."
        if not {"repo", "public_repo"} & {scope.strip() for scope in scopes.split(",")}:
            raise AccessError("The token may not write. Give it the scope public_repo, or repo for private ones.")
        return None


class AppAccount(Account):
    """An App has one installation for each owner, whose hour-long token PyGithub renews."""

    def __init__(self, settings: GitHubSettings, auth: Auth.AppAuth) -> None:
        api = Api(settings, auth)
        super().__init__(api, api.parse(api.get("/app"), _App).slug + BOT_SUFFIX)
        self._settings = settings
        self._auth = auth
        self._installations: dict[str, Api] = {}

    def api(self, project: str) -> Api:
        if owner_of(project) not in self._installations:
            auth = self._auth.get_installation_auth(self._installation(project).id)
            self._installations[owner_of(project)] = Api(self._settings, auth)
        return self._installations[owner_of(project)]

    def forget(self, project: str) -> None:
        self._installations.pop(owner_of(project), None)

    def check_rights(self, project: str) -> str | None:
        if self._installation(project).permissions.get("issues") != "write":
            raise AccessError(f"The App may not write on {project}. Grant it the permission Issues: read and write.")
        return None

    def _installation(self, project: str) -> _Installation:
        owner = owner_of(project)
        for place in (f"orgs/{owner}", f"users/{owner}") if "*" in project else (f"repos/{project}",):
            with suppress(GoneError):
                return self._api.parse(self._api.get(f"/{place}/installation"), _Installation)
        raise AccessError(f"The App {self.login} is not installed on {project}. Install it there.")


def sign_in(settings: GitHubSettings) -> Account:
    """Check the credential, and learn the login under which its comments appear."""
    try:
        if settings.app_id:
            account: Account = AppAccount(settings, _app_auth(settings))
        elif settings.token_env:
            api = Api(settings, Auth.Token(_token(settings.token_env)))
            account = Account(api, _token_login(api, settings.login))
        else:
            return Account(Api(settings, None), "")
    except GoneError:
        hint = "Check `url`, which ends in /api/v3 on Enterprise Server, and `app_id` if it is set."
        raise AccessError(f"Signing in at {settings.url} gave 404. {hint}") from None
    except AccessError as error:
        source = "`app_id` and the private key" if settings.app_id else f"the variable {settings.token_env}"
        raise AccessError(f"{error} It came from {source}.") from None
    # Under a wrong name the bot would not know its own comments, and would post again.
    if settings.login and account.login.lower() not in (settings.login.lower(), settings.login.lower() + BOT_SUFFIX):
        raise AccessError(f'The credentials belong to {account.login}, but `login` is "{settings.login}". Correct it.')
    return account


def _token(variable: str) -> str:
    token = secret_from(variable)
    if not (token.isascii() and token.isprintable()):
        raise InputError(f"The environment variable {variable} holds characters that no token has. Copy it again.")
    return token


def _token_login(api: Api, configured: str | None) -> str:
    try:
        return api.parse(api.get("/user"), User).login
    except AccessError as error:
        # How GitHub tells an installation's token, such as that of Actions, that it is no user.
        if "not accessible by integration" not in str(error):
            raise
    if configured and configured.lower().endswith(BOT_SUFFIX):
        return configured
    with suppress(AccessError, GoneError, RefusedError):
        return api.parse(api.query("{ viewer { login } }"), _Viewer).login.removesuffix(BOT_SUFFIX) + BOT_SUFFIX
    return _ACTIONS_LOGIN


def _app_auth(settings: GitHubSettings) -> Auth.AppAuth:
    source = settings.private_key_file or settings.private_key_env
    try:
        if settings.private_key_file:
            key = settings.private_key_file.read_bytes().decode()
        else:
            key = secret_from(str(settings.private_key_env))
        auth = Auth.AppAuth(str(settings.app_id), lambda: key)
        auth.create_jwt()
    except OSError as error:
        raise InputError(f"Cannot read the App's private key {source}: {error.strerror}.") from None
    except (PyJWTError, ValueError, TypeError, AttributeError):
        raise InputError(f"{source} holds no RSA private key. Use the .pem file from the App's page.") from None
    return auth
