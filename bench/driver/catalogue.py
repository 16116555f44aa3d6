"""The workloads and engines, and what a reader needs to know of each."""

from dataclasses import dataclass
from typing import Iterable

OUR_QUEUES = ("list", "sorted", "skiplist", "heap", "wheel")
PEERS = ("libev", "libuv", "libevent")


@dataclass(frozen=True)
class Workload:
    title: str
    metric: str = "cost"  # the headline, by which engines are ranked
    unit: str = "ns"
    per: str = "operation"
    distribution: str = "uniform"  # that of the headline sweep
    peers: bool = True


WORKLOADS = {
    "insert": Workload("Creating a timer, under socket load"),
    "delete": Workload("Deleting a timer, under socket load"),
    "nearest": Workload("Finding the exact nearest deadline, under socket load", peers=False),
    "pass": Workload("One whole loop pass", per="pass"),
    "churn": Workload("Deleting a random timer and creating another", per="pair"),
    "rearm": Workload("Pushing a random timer back, without the put-off refiling"),
    "idle-timeout": Workload(
        "Pushing idle timeouts back, refiling and expiry included", per="push", distribution="fixed"
    ),
    "life": Workload("Creating a timer and running it", per="timer"),
    "rpc": Workload("Request timeouts, with Poisson arrivals", per="request", distribution="fast"),
    "hold": Workload(
        "Running the earliest timer and re-arming it",
        per="hold",
        distribution="exponential",
        peers=False,
    ),
    "stall": Workload("The longest stall", "stall", "us"),
    "memory": Workload("Resident memory per timer", "memory", "B/timer", distribution="fixed"),
    "lateness": Workload("Median lateness of a callback", "lateness_p50", "us"),
    "server": Workload("TCP echo server", "throughput", "req/cpu-s", distribution="fixed"),
    "trace": Workload("Replaying the trace", per="row", distribution="recorded", peers=False),
}

DEFAULT_RESOLUTION_NS = 1_000_000


def higher_is_better(metric: str) -> bool:
    return metric == "throughput"


def in_engine_order(names: Iterable[str]) -> list[str]:
    """Our five, then queues that were added, then the peers."""
    present = set(names)
    added = sorted(present - set(OUR_QUEUES) - set(PEERS))
    return [name for name in (*OUR_QUEUES, *added, *PEERS) if name in present]
