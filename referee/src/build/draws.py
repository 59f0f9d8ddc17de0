"""Runs a generator so that its random draws can be recorded and replayed, as `draws.rs` describes.

Usage: draws.py LAUNCHER [ARGUMENT...]
"""

import atexit
import os
import random
import sys
import time
from collections.abc import Callable, Iterator, MutableSequence, Sequence
from itertools import chain, count, islice, repeat
from types import FrameType

SEED, IS_FORCED, CAP = map(int, os.environ.pop("STICKLER_DRAWS").split())
FILE = os.environ.pop("STICKLER_TAPE")
ZEROS, FRAMES, WIDEST, UNIT = 8, 5, 1 << 63, 1 << 53
Random = random.Random
real = {name: getattr(Random, name) for name in dir(Random)}
seeds = count(SEED)
queues: "dict[int, Iterator[int]]" = {}
places: "dict[tuple[int, int], int]" = {}
trace: "list[str]" = []
site: "int | None" = None


def save(*obstacles: str) -> None:
    if "numpy.random" in sys.modules:
        obstacles = ("it uses numpy.random",)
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


def patch(name: str, new: "Callable[..., object]", suits: "Callable[..., bool] | None" = None) -> None:
    """Replaces a method in the calls that `new` suits, unless a replaced method makes them."""

    def method(*args: object, **named: object) -> object:
        global site
        if site is not None or suits and not suits(*args, **named):
            return real[name](*args, **named)
        frame, site = sys._getframe(), 0
        for _ in range(FRAMES):
            frame = frame.f_back or frame
            site = (site * 1000003 + place_of(frame)) % WIDEST
        try:
            return new(*args, **named)
        finally:
            site = None

    setattr(Random, name, method)


def seed(self: Random, a: object = None, version: int = 2) -> None:
    if a is not None and CAP:
        trace.append(f"s {a!a}")
    real["seed"](self, next(seeds) if a is None or IS_FORCED else a, version)


def _randbelow(self: Random, n: int) -> int:
    return draw(real["_randbelow"](self, n), 0, n - 1)


def randrange(self: Random, start: int, stop: "int | None" = None, step: int = 1) -> int:
    value = real["randrange"](self, start, stop, step)
    values = range(int(start)) if stop is None else range(int(start), int(stop), int(step))
    if step == 1:
        return draw(value, values[0], values[-1])
    return values[draw(values.index(value), 0, values.index(values[-1]))]


def randint(self: Random, a: int, b: int) -> int:
    return draw(real["randint"](self, a, b), int(a), int(b))


def getrandbits(self: Random, k: int) -> int:
    return draw(real["getrandbits"](self, k), 0, (1 << k) - 1, "r")


def fraction(self: Random) -> float:
    return draw(int(real["random"](self) * UNIT), 0, UNIT - 1, "f") / UNIT


def shuffle(self: Random, x: "MutableSequence[object]") -> None:
    order = list(range(len(x)))
    real["shuffle"](self, order)
    keys = [draw(place, 0, WIDEST, "k") for place in sorted(range(len(x)), key=order.__getitem__)]
    for place, item in enumerate([x[it] for it in sorted(range(len(x)), key=keys.__getitem__)]):
        x[place] = item


def sample(self: Random, population: "Sequence[object]", k: int) -> object:
    size, taken = len(population), {}
    for index in real["sample"](self, range(size), k):
        index = draw(index, 0, size - 1)
        index = next(it for it in chain(range(index, size), range(index)[::-1]) if it not in taken)
        taken[index] = population[index]
    return list(taken.values())


def choices(self: Random, population: "Sequence[object]", k: int = 1) -> object:
    indices = real["choices"](self, range(len(population)), k=k)
    return [population[draw(it, 0, len(population) - 1)] for it in indices]


def is_plain(_: Random, population: object, *weights: object, k: int = 0, **more: object) -> bool:
    """Whether every item of a `sample` or of `choices` is equally likely."""
    has_weights = more or not all(isinstance(it, int) for it in weights)
    return isinstance(population, Sequence) and not has_weights


vars(random)["SystemRandom"] = Random
Random.seed = seed  # type: ignore[method-assign]
if CAP:
    with open(FILE) as tape:
        for key, *values in (map(int, line.split()) for line in tape):
            queues[key] = iter(values + [0] * ZEROS)
    for new in _randbelow, randrange, randint, getrandbits, shuffle:
        patch(new.__name__, new)
    patch("random", fraction)
    patch("sample", sample, is_plain)
    patch("choices", choices, is_plain)
    atexit.register(save)
    time.time = lambda: time.time_ns() / 1e9 + os.getpid()
shared = vars(random)["_inst"]
vars(random).update({it: getattr(shared, it) for it in random.__all__ if hasattr(shared, it)})
shared.seed()
del sys.argv[0]
with open(sys.argv[0], "rb") as launcher:
    code = compile(launcher.read(), sys.argv[0], "exec")
try:
    exec(code, {"__name__": "__main__", "__file__": sys.argv[0]})  # noqa: S102
except Exception as error:  # noqa: BLE001
    # Leaves this file's frame out of the traceback.
    sys.excepthook(type(error), error, error.__traceback__ and error.__traceback__.tb_next)
    sys.exit(1)
