"""Why the language model gave no reading. No message holds the endpoint's words, which may echo a thread or a key."""

from summarizer.errors import ModelError


class EndpointError(ModelError):
    """`detail` is the endpoint's own message, without the key."""

    def __init__(self, message: str, detail: str = "") -> None:
        super().__init__(message)
        self.detail = detail


class AnswerError(EndpointError):
    """The endpoint works, but the model's answer is of no use."""

    def __init__(self, fault: str) -> None:
        super().__init__(f"The model's answer {fault}, so it was not used. `bugbrief check` tests the model.")


class TooLongError(EndpointError):
    """The server refused the prompt for its length, or silently cut it to `taken` tokens."""

    def __init__(self, taken: int | None) -> None:
        fate = f"cut the prompt to {taken:,} tokens" if taken else "could not take the whole prompt"
        super().__init__(
            f"The endpoint {fate}. Give the model a larger context on the server (for Ollama, set "
            "OLLAMA_CONTEXT_LENGTH=32768), and set `context` in [llm] to the same."
        )
        self.taken = taken
