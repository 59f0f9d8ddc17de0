"""Runs a script and its modules from the copies in `saved/`, under their original file names.

Usage: start.py MODULE_FOLDER SCRIPT [ARGUMENT...]
"""

import os
import sys
from importlib.machinery import SourceFileLoader
from types import CodeType, ModuleType, TracebackType

SAVED = os.path.join(os.path.dirname(__file__), "saved")
get_current_code = SourceFileLoader.get_code


def copy_of(path: str) -> str:
    return SAVED + os.path.splitdrive(os.path.realpath(path))[1]


def get_code(loader: SourceFileLoader, name: str) -> "CodeType | None":
    try:
        with open(copy_of(loader.path), "rb") as copy:
            return compile(copy.read(), loader.path, "exec")
    except OSError:
        return get_current_code(loader, name)


def report(kind: "type[BaseException]", error: BaseException, at: "TracebackType | None") -> None:
    """Prints an uncaught exception without this file's frame."""
    at = at and at.tb_next
    sys.__excepthook__(kind, error.with_traceback(at), at)


SourceFileLoader.get_code = get_code  # type: ignore[assignment]
sys.excepthook = report
os.environ["ONLINE_JUDGE"] = "1"
sys.path[0], sys.argv = os.path.realpath(sys.argv[1]), sys.argv[2:]
# Finds a module that was deleted during the run.
sys.path.append(copy_of(sys.path[0]))
# The reference keeps this module's globals alive once it is replaced.
launcher, main = sys.modules["__main__"], ModuleType("__main__")
loader = SourceFileLoader("__main__", sys.argv[0])
vars(main).update(__file__=loader.path, __loader__=loader, __builtins__=__builtins__)
sys.modules["__main__"] = main
exec(loader.get_code("__main__") or "", vars(main))  # noqa: S102
