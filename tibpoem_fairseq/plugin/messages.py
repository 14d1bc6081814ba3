"""Ending one of fairseq's commands with a message, not a traceback, when its input is at fault."""

import os
import sys
import traceback
import warnings
from types import TracebackType

from omegaconf.errors import OmegaConfBaseException
from torch.multiprocessing import ProcessRaisedException

from ..errors import InputError

_INPUT_ERROR = f"{InputError.__module__}.{InputError.__name__}: "
_show_traceback = sys.excepthook


def _is_fairseqs_check(error: BaseException) -> bool:
    """fairseq checks its options with `assert` or `raise ValueError`, and a sentence."""
    *_, (frame, _) = traceback.walk_tb(error.__traceback__)
    is_fairseqs = frame.f_globals["__name__"].partition(".")[0] in ("fairseq", "fairseq_cli")
    return is_fairseqs and type(error) in (AssertionError, ValueError) and bool(error.args)


def message_for(error: BaseException) -> str | None:
    """None where the fault is the program's."""
    if isinstance(error, ProcessRaisedException):  # a rank's error arrives as the text of its traceback
        return str(error).partition(_INPUT_ERROR)[2].strip() or None
    if isinstance(error.__context__, InputError):  # fairseq's trainer rewords whatever loading a checkpoint raises
        return str(error if isinstance(error, InputError) else error.__context__)
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}"
    if isinstance(error, InputError | OSError | UnicodeError | OmegaConfBaseException) or _is_fairseqs_check(error):
        return str(error)
    return None


def _report(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
    if message := message_for(error):
        print(f"tibpoem: {message}", file=sys.stderr)
        sys.exit(2)
    _show_traceback(kind, error, trace)


def report_input_errors() -> None:
    os.environ["HYDRA_FULL_ERROR"] = "1"  # or hydra prints the traceback itself
    warnings.filterwarnings("ignore", "Callback NoneType")  # the one in our configs only loads the plugin
    sys.excepthook = _report
