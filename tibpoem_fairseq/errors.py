"""The one exception that means "the input is wrong" rather than "the program is"."""


class InputError(ValueError):
    """Bad input. The message names the cause; commands print it and exit 2."""
