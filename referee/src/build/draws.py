"""Runs a generator so that its random draws can be recorded and replayed, as `draws.rs` describes.

Usage: draws.py LAUNCHER MODULE_FOLDER SCRIPT [ARGUMENT...]
"""

import atexit
import os
import random
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain, count, islice, repeat
from types import FrameType

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    Method = Callable[..., Any]

SEED, IS_FORCED, CAP = map(int, os.environ.pop("STICKLER_DRAWS").split())
FILE = os.environ.pop("STICKLER_TAPE")
ZEROS, FRAMES, WIDEST, UNIT = 8, 5, 1 << 63, 1 << 53
seeds = count(SEED)
queues: "dict[int, Iterator[int]]" = {}
places: "dict[tuple[int, int], int]" = {}
trace: "list[str]" = []
site: "int | None" = None


def save(*obstacles: str) -> None:
    if "numpy.random" in sys.modules and not has_numpy:
        obstacles = ("numpy is not imported at the top of its own file",)
    with open(FILE, "w") as file:
        file.write("\n".join([*trace, *("! " + it for it in obstacles), ""]))


def draw(value: int, least: int, most: int, kind: str = "n") -> int:
    """Notes a draw that came out as `value`, and gives the tape's value in its place."""
    if least < -WIDEST or most > WIDEST:
        high, low = divmod(value - least, WIDEST)
        high = draw(high, 0, (most - least) // WIDEST)
        return min(most, least + high * WIDEST + draw(low, 0, WIDEST - 1))
    if queues:
        value = max(least, min(most, next(queues.setdefault(site or 0, iter([0] * ZEROS)), value)))
    trace.append(f"{kind} {site} {value} {least} {most}")
    if len(trace) > CAP:
        save(f"it makes more than {CAP} draws")
        os._exit(0)
    return value


def place_of(frame: FrameType) -> int:
    """A hash of the call that `frame` is in. Its offset may change as Python 3.11 optimises it."""
    code, offset = frame.f_code, frame.f_lasti
    if (id(code), offset) not in places:
        spans = getattr(code, "co_positions", lambda: repeat((code.co_firstlineno, offset)))()
        places[id(code), offset] = hash(tuple(filter(None, next(islice(spans, offset // 2, None)))))
    return places[id(code), offset]


def patch(owner: type, name: str, new: "Method") -> None:
    """While recording, has `new` stand in for a method, unless another stand-in is calling that.

    `new` is given the real method and its arguments. It may decline with `NotImplemented`.
    """
    real = getattr(owner, name)

    def method(self: object, *args: object, **named: object) -> object:
        global site
        result = NotImplemented
        if site is None:
            frame, site = sys._getframe(), 0
            for _ in range(FRAMES):
                frame = frame.f_back or frame
                site = (site * 1000003 + place_of(frame)) % WIDEST
            try:
                result = new(partial(real, self), *args, **named)
            finally:
                site = None
        return real(self, *args, **named) if result is NotImplemented else result

    if CAP:
        setattr(owner, name, method)


def seeded(own: object) -> object:
    """Notes a seed that the generator chose, and gives the one to use."""
    if own is not None and CAP:
        trace.append("s " + ascii(own).replace("\n", ""))
    return next(seeds) if own is None or IS_FORCED else own


def randrange(real: "Method", start: int, stop: "int | None" = None, step: int = 1) -> object:
    if step != 1:
        return NotImplemented
    least, end = (0, start) if stop is None else (start, stop)
    return draw(real(start, stop), int(least), int(end) - 1)


def fraction(value: float) -> float:
    return draw(int(value * UNIT), 0, UNIT - 1, "f") / UNIT


def shuffle(real: "Method", x: "Any", *more: object, **named: object) -> object:
    if more or any(named.values()):
        return NotImplemented
    order = list(range(len(x)))
    real(order)
    keys = [draw(place, 0, WIDEST, "k") for place in sorted(range(len(x)), key=order.__getitem__)]
    order = sorted(range(len(x)), key=keys.__getitem__)
    # The rows of a numpy array are views, so all are copied before any is overwritten.
    for place, item in enumerate(x[order] if hasattr(x, "shape") else [x[it] for it in order]):
        x[place] = item
    return None


def sample(real: "Method", population: object, k: int, **more: object) -> object:
    if more or not isinstance(population, Sequence):
        return NotImplemented
    size, taken = len(population), {}
    for index in [draw(it, 0, size - 1) for it in real(range(size), k)]:
        free = next(it for it in chain(range(index, size), range(index)[::-1]) if it not in taken)
        taken[free] = population[free]
    return list(taken.values())


def choices(
    real: "Method", population: "Any", *more: object, k: int = 1, **named: object
) -> object:
    if more or named:
        return NotImplemented
    size = len(population)
    return [population[draw(it, 0, size - 1)] for it in real(range(size), k=k)]


def patch_numpy(numpy: "Any") -> None:
    """`choice`, `permutation` and `rand` are made of these methods. Others are left as they are."""

    def each(new: "Method", drawn: "Any", *more: object) -> object:
        values = numpy.frompyfunc(new, 1 + len(more), 1)(drawn, *more)
        if not isinstance(drawn, numpy.ndarray):
            return type(drawn)(values)
        drawn[...] = values
        return drawn

    def whole(
        real: "Method", low: "Any", high: "Any" = None, *more: object, **named: int
    ) -> object:
        ends = (0, low) if high is None else (low, high)
        short = not (named.get("endpoint") or any(more[2:]))
        drawn = real(low, high, *more, **named)
        return each(lambda it, a, b: draw(int(it), int(a), int(b) - short), drawn, *ends)

    def fractions(real: "Method", *more: object, **named: object) -> object:
        drawn = real(*more, **named)
        return each(fraction, drawn) if numpy.result_type(drawn) == float else drawn

    module = numpy.random
    old, new = (type(it.__name__, (it,), {}) for it in (module.RandomState, module.Generator))
    for owner, ints, floats in (old, "randint", "random_sample"), (new, "integers", "random"):
        patch(owner, ints, whole)
        patch(owner, floats, fractions)
        patch(owner, "shuffle", shuffle)
    shared, default_rng = old(SEED), module.default_rng
    vars(module).update({it: getattr(shared, it) for it in module.__all__ if hasattr(old, it)})
    module.seed = lambda seed=None: shared.seed(seeded(seed))
    module.default_rng = lambda seed=None: new(default_rng(seeded(seed)).bit_generator)


with open(sys.argv[3], "rb") as generator:
    has_numpy = any(
        line.startswith((b"import", b"from")) and b"numpy" in line for line in generator
    )
if has_numpy:
    patch_numpy(__import__("numpy.random"))
Random: "Any" = random.Random
patch(Random, "_randbelow", lambda real, n: draw(real(n), 0, n - 1))
patch(Random, "randint", lambda real, a, b: draw(real(a, b), int(a), int(b)))
patch(Random, "getrandbits", lambda real, k: draw(real(k), 0, (1 << k) - 1, "r"))
patch(Random, "random", lambda real: fraction(real()))
for name in "randrange", "shuffle", "sample", "choices":
    patch(Random, name, globals()[name])
seed, shared = Random.seed, vars(random)["_inst"]
Random.seed = lambda self, a=None, version=2: seed(self, seeded(a), version)
vars(random).update({it: getattr(shared, it) for it in random.__all__ if hasattr(shared, it)})
vars(random)["SystemRandom"] = Random
shared.seed()
if CAP:
    with open(FILE) as tape:
        for key, *values in (map(int, line.split()) for line in tape):
            queues[key] = iter(values + [0] * ZEROS)
    atexit.register(save)
    time.time = lambda: time.time_ns() / 1e9 + os.getpid()
del sys.argv[0]
with open(sys.argv[0], "rb") as launcher:
    code = compile(launcher.read(), sys.argv[0], "exec")
try:
    exec(code, {"__name__": "__main__", "__file__": sys.argv[0], "compile": compile})  # noqa: S102
except Exception as error:  # noqa: BLE001
    # Leaves this file's frame out of the traceback.
    sys.excepthook(type(error), error, error.__traceback__ and error.__traceback__.tb_next)
    sys.exit(1)
