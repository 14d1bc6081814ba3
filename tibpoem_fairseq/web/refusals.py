"""The refusals that the page can put in its own languages."""

from ..errors import InputError


class Refusal(InputError):
    """As with a remark, `static/messages.json` has other wordings for its key."""

    def __init__(self, key: str, message: str, **arguments: object) -> None:
        super().__init__(message)
        self.key, self.arguments = key, arguments
