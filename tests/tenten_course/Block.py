"""A stand-in for the course's module: a block is a set of offsets."""


def make_block(dots):
    return frozenset(dots)
