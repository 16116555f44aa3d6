"""The names and kinds of the engines that come with the benchmark."""

from typing import Iterable

OUR_QUEUES = ("list", "sorted", "skiplist", "rbtree", "heap", "fifo", "hashed", "wheel")
DEFAULT_QUEUE = "wheel"
CONTENDERS = ("heap", "fifo", "wheel")  # the queues that a server would choose among
CLASSES = ("std-multimap", "std-priority-queue")  # in C++, so the library cannot use them
PEERS = ("libev", "libuv", "libevent")
# Code in the caller, on top of libev: methods 3 and 4 of "Be smart about timeouts" in its manual.
RECIPES = ("libev-lazy", "libev-list")
KINDS = {"queue": OUR_QUEUES, "class": CLASSES, "peer": PEERS, "recipe": RECIPES}
BUILT_IN = (*OUR_QUEUES, *CLASSES, *PEERS, *RECIPES)
COPY = "-copy"  # ends the name of an engine's second entry, when it runs against itself


def original(engine: str) -> str:
    return engine.removesuffix(COPY)


def kind_of(engine: str) -> str:
    """By its name alone, which is all that formats 1 to 3 have."""
    unknown = "copy" if engine.endswith(COPY) else "queue"
    return next((kind for kind, names in KINDS.items() if engine in names), unknown)


def in_engine_order(names: Iterable[str]) -> list[str]:
    """Our queues, the user's, and then the rest. A copy follows its original."""
    order = (*OUR_QUEUES, None, *CLASSES, *PEERS, *RECIPES)

    def place(name: str) -> tuple[int, str]:
        return order.index(original(name) if original(name) in order else None), name

    return sorted(set(names), key=place)
