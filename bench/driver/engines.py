"""The engines: those that come with the benchmark, a user's folders, and their variants."""

import hashlib
import os
import re
from pathlib import Path
from typing import Iterable, Iterator, NamedTuple, Optional, Sequence

from .command import ROOT, Problem
from .quantities import items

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
SOURCE_SUFFIXES = (".c", ".h", ".cc", ".hh", ".cpp", ".hpp", ".inc", ".ipp")


class Engine(NamedTuple):
    name: str
    kind: str
    folder: Optional[Path] = None  # None for a peer or a recipe, which the harness has in it
    define: str = ""  # MACRO=VALUE, for a variant

    def source_hash(self) -> str:
        """Of the folder's source files and, for a queue, the headers that all queues share."""
        files = sorted(self.folder.rglob("[!.]*")) if self.folder else []
        files += sorted(ROOT.glob("timers/*.h")) if self.kind == "queue" else []
        sources = (it.read_bytes() for it in files if it.suffix in SOURCE_SUFFIXES and it.is_file())
        return hashlib.sha256(b"".join(sources)).hexdigest()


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


def engines_in_tree() -> Iterator[Engine]:
    for kind, pattern in ("queue", "timers/[!.]*/[!.]*.c"), ("class", "bench/engines/*/*.cpp"):
        yield from (Engine(it.parent.name, kind, it.parent) for it in ROOT.glob(pattern))
    for source in ROOT.glob("bench/engines/[!.]*.cpp"):
        yield Engine(source.stem, "recipe" if source.stem in RECIPES else "peer")


def engine_in(path: str) -> Engine:
    if not os.path.isdir(path):
        raise Problem(f"--queue: {path!r} is not a folder")
    folder = Path(path).resolve()
    suffixes = [Path(name).suffix for name in os.listdir(folder) if not name.startswith(".")]
    if (count := suffixes.count(".c") + suffixes.count(".cpp")) != 1:
        raise Problem(f"--queue: {path!r} must have exactly one .c or .cpp file, but has {count}")
    name = os.path.basename(os.path.abspath(path)).strip()  # of a link, and not of its target
    return Engine(name, "queue" if ".c" in suffixes else "class", folder)


def choose_engines(
    asked: Sequence[str], folders: Sequence[str], variations: Sequence[str]
) -> tuple[list[Engine], list[Engine]]:
    """All that may run, and those of them that the options name. Letter case does not matter."""
    known = {engine.name.lower(): engine for engine in engines_in_tree()}
    in_tree = [*known.values()]

    def add(engine: Engine) -> Engine:
        if not (engine.name and engine.name.isprintable()):
            raise Problem(f"an engine's name must be printable text, and {engine.name!r} is not")
        if known.setdefault(engine.name.lower(), engine) != engine:
            raise Problem(f"there is already an engine named {engine.name!r}. Rename the folder")
        return engine

    def find(option: str, name: str) -> Engine:
        if name.lower() not in known:
            valid = ", ".join(in_engine_order(engine.name for engine in known.values()))
            raise Problem(f"{option}: {name!r} is not one of {valid}")
        return known[name.lower()]

    added, varied = [add(engine_in(path)) for path in folders], []
    for variation in variations:
        match = re.fullmatch(r"(.+?):\s*([A-Za-z_]\w*)\s*=(.*)", variation, re.ASCII | re.DOTALL)
        if not match or items(match[3]) == [""]:
            raise Problem(f"--vary: {variation!r} is not NAME:MACRO=A,B, such as heap:ARITY=2,8")
        varied.append(base := find("--vary", match[1].strip()))
        if not base.folder or base.define:
            raise Problem(f"--vary: {base.name} is not a queue with a folder of its own")
        for define in (f"{match[2]}={value}" for value in items(match[3])):
            added.append(add(base._replace(name=f"{base.name}:{define}", define=define)))
    # The variants of a user's folder take its place, since it may not build without the macro.
    named = {find("--engines", name) for name in asked} | {*added} - {*varied}
    everything = {engine.name: engine for engine in (*in_tree, *named)}
    ordered = [everything[name] for name in in_engine_order(everything)]
    return ordered, [engine for engine in ordered if engine in named]
