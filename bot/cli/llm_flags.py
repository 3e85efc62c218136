"""The `--llm-*` options, laid over the `[llm]` table."""

from pydantic import ValidationError

from bot.logs import keep_secrets
from summarizer.errors import InputError
from summarizer.readers.llm.settings import Llm


def llm_from(configured: Llm | None, url: str | None, model: str | None, token_env: str | None) -> Llm | None:
    given = {
        key: value for key, value in {"url": url, "model": model, "token_env": token_env}.items() if value is not None
    }
    if not given:
        return configured
    llm = _validated((configured.model_dump() if configured else {}) | given)
    if configured and llm.url != configured.url:
        # The table's key, and its leave to send restricted reports, were given for its own endpoint.
        llm = llm.model_copy(update={"token_env": token_env, "send_restricted": False})
    keep_secrets(llm)
    return llm


def _validated(keys: dict[str, object]) -> Llm:
    try:
        return Llm.model_validate(keys)
    except ValidationError as error:
        fault = error.errors()[0]
        flag = f"--llm-{str(fault['loc'][0]).replace('_', '-')}"
        if fault["type"] == "missing":
            raise InputError(f"{flag} is missing. The llm reader needs both --llm-url and --llm-model.") from None
        raise InputError(f"{flag}: {fault['msg'].removeprefix('Value error, ')}.") from None
