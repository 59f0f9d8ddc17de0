"""Forks a run of one script for each request, which saves starting Python.

A request is a line of words in hexadecimal: the files of stdin and stdout, the working folder,
variables as NAME=value, an empty word, and `sys.argv`. The reply is a line with the exit code, or
minus the signal, and the processor time in microseconds.
"""

import atexit
import gc
import os
import sys
from _io import _IOBase
from contextlib import suppress
from functools import lru_cache
from types import CodeType

# Slow to import, and the same whether that happens before or after a fork.
SHARED = """bisect collections copy dataclasses decimal fractions functools heapq itertools math
    numpy.random queue random re string threading typing"""
compile_once = lru_cache(None)(compile)


def prepare(argv: "list[str]") -> CodeType:
    """Compiles the scripts in `argv`, imports the shared modules they name, and gives the first."""
    named: set[str] = set()
    codes: list[CodeType] = []
    for script in (word for word in argv if word.endswith(".py") and os.path.isfile(word)):
        with open(script, "rb") as file:
            source = file.read()
        codes.append(compile_once(source, script, "exec"))
        lines = source.decode(errors="replace").replace(",", " ").splitlines()
        named |= {word for line in lines if "import " in line for word in line.split()}
    own = {it.split(".")[0] for folder in filter(os.path.isdir, argv) for it in os.listdir(folder)}
    for name in SHARED.split():
        if name.split(".")[0] in named - own:
            __import__(name)
    return codes[0]


def serve() -> CodeType:
    """Returns only in a child, with the script that it is to run."""
    code = None
    with open(os.dup(0)) as requests:
        for line in requests:
            words = [os.fsdecode(bytes.fromhex(word)) for word in line.split(" ")]
            stdin, stdout, folder, *variables = words[: words.index("")]
            sys.argv = words[words.index("") + 1 :]
            code = code or prepare(sys.argv)
            # Otherwise each child's collector would touch, and so copy, all of our memory.
            gc.freeze()
            if not os.fork():
                for stream, path, mode in (0, stdin, os.O_RDONLY), (1, stdout, os.O_WRONLY):
                    os.dup2(os.open(path, mode), stream)
                os.chdir(folder)
                os.environ.update(it.partition("=")[::2] for it in variables)
                return code
            _, status, used = os.wait3(0)
            ending = os.WEXITSTATUS(status) or -os.WTERMSIG(status)
            os.write(1, b"%d %d\n" % (ending, (used.ru_utime + used.ru_stime) * 1e6))
    sys.exit()


def flush() -> None:
    opened = [it for it in gc.get_objects() if isinstance(it, _IOBase)]
    for file in filter(None, [sys.stdout, *opened, sys.__stdout__]):
        with suppress(Exception):
            file.flush()


def finish() -> None:
    """Does the part of Python's exit that can write output. The rest takes longer than a fork."""
    if "threading" in sys.modules:
        sys.modules["threading"]._shutdown()
    atexit._run_exitfuncs()
    flush()
    vars(sys.modules["__main__"]).clear()
    flush()
    os._exit(0)


script = serve()
try:
    exec(script, {"__name__": "__main__", "__file__": sys.argv[0], "compile": compile_once})  # noqa: S102
except SystemExit as end:
    if end.code not in (None, 0):
        raise
finish()
