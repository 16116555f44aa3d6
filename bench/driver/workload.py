"""All that there is to say about a workload. catalogue.py says it for each."""

from dataclasses import dataclass, field
from typing import Iterable, Mapping, Optional, Sequence

DEFAULT_RESOLUTION_NS = 1_000_000
MOST_TIMERS = 20_000_000
PRESETS = ("smoke", "quick", "full")
TRANSPORTS = ("socketpair", "tcp")
UNDER_LOAD = ("sockets", "active", "transport")
WITH_A_TIMEOUT = ("fixed", "oldest-first", "churned")  # the distributions that have one delay


@dataclass(frozen=True)
class Sweep:
    """What a preset measures: every combination of these sizes, distributions and loads."""

    sizes: Sequence[int]
    seconds: float  # of measuring, for one engine in one round; 0 if the work is fixed
    rounds: int
    distributions: Sequence[str] = ()  # empty for the workload's first
    loads: Sequence[tuple[int, int]] = ()  # empty for the workload's own
    resolutions: Sequence[int] = (DEFAULT_RESOLUTION_NS,)
    engines: Sequence[str] = ()  # if given, only these and a user's own run unasked
    in_full: Sequence[str] = ()  # the queues that are called in every way, unasked
    untuned: Sequence[str] = ()  # the queues that run a second time, to show the tuning's worth
    spare: float = 0  # seconds at each size below a million, for rounds while the answer is open
    side: bool = False  # --sizes selects among its sizes, and the terminal does not show it
    counts: bool = False


@dataclass(frozen=True)
class Workload:
    title: str
    distributions: Mapping[str, str]  # each with its meaning; the first is the headline
    quick: Sequence[Sweep] = ()
    full: Sequence[Sweep] = ()  # if empty, those of `quick`
    smoke: Sequence[Sweep] = (Sweep((1, 2000), 0.003, 3),)
    unasked: Sequence[str] = ("smoke", "full")  # the presets that run it without being told

    # What it takes.
    takes: Sequence[str] = ()  # of the options that only some workloads take
    load: tuple[int, int] = (0, 0)  # sockets, and how many are active
    serves: bool = False  # its sockets are the TCP connections of a client
    socket_each: bool = False  # each timer has a connection, and --timeout has no default
    most_timers: int = MOST_TIMERS
    replay: bool = False  # it runs a trace, which sets its size
    for_structures: bool = False  # the C++ rivals run it unasked, and --queue selects it
    calls: str = "ids"  # how the harness calls our queues for the headline
    needs: str = ""  # what it needs that the peers do not have
    recipes: Mapping[str, Sequence[str]] = field(default_factory=dict)  # by distribution
    scanning: Sequence[str] = ("list", "sorted")  # the queues that it makes visit every timer
    scan_limit: int = 10_000  # the largest size at which those run unasked
    rate: int = 0  # requests a second
    interleaved: bool = False  # its sizes take turns, so the rounds of each are spread out
    pace: float = 0  # the least seconds for each timer, where the work must keep its rate
    allowance: float = 15e-6  # seconds for each timer, in a round's time limit

    # What it gives.
    metric: str = "cost"  # the headline, by which engines are ranked
    unit: str = "ns"
    per: str = "operation"
    label: str = ""  # of the headline, where other ways of calling stand beside it
    beside: Sequence[str] = ()  # the metrics that are drawn beside the headline
    sized_by: str = "timer"  # what --sizes counts
    note: str = ""
    is_operation: bool = False  # one of the four that share a figure
    cases: bool = False  # each distribution is a question of its own

    @property
    def distribution(self) -> str:
        return next(iter(self.distributions), "")

    @property
    def size_label(self) -> str:
        return "timers waiting" if self.sized_by == "timer" else f"{self.sized_by}s"

    def timeout_for(self, distribution: str, asked: int = 0) -> int:
        """The delay of `fixed`, in nanoseconds. It is 0 in a case that has none or sets its own."""
        if "timeout" not in self.takes or distribution not in WITH_A_TIMEOUT:
            return 0
        return asked or (0 if self.socket_each else 60 * 10**9)

    def transport_for(self, sockets: int, active: Optional[int], asked: str = "socketpair") -> str:
        """Empty in a case in which no socket carries traffic."""
        return "tcp" if self.serves else asked if sockets and active else ""


class Catalogue(dict[str, Workload]):
    def __missing__(self, name: str) -> Workload:
        """Stored results may have any workload."""
        return Workload(name, {})

    def in_order(self, names: Iterable[str]) -> list[str]:
        """Each name once, and those that the catalogue lacks last."""
        found = dict.fromkeys(names)
        return [name for name in dict.fromkeys([*self, *found]) if name in found]
