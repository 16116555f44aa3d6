"""What each metric means, in words for someone who has not read the code."""

from typing import NamedTuple

COUNT_METRICS = ("instructions", "cache_misses", "branch_misses")


class Metric(NamedTuple):
    label: str  # short, for a title or a key
    meaning: str = ""
    higher_is_better: bool = False
    percentile: str = ""  # such as 99th
    plotted: bool = True  # without --all


def percentiles(family: str, what: str, plotted: str = "") -> dict[str, Metric]:
    thousandth = "p999" if family == "cost" else "p99.9"
    ranks = {
        "p50": ("50th", f"The median {what}."),
        "p99": ("99th", f"The {what} that 1 in 100 exceeded."),
        thousandth: ("99.9th", f"The {what} that 1 in 1,000 exceeded."),
        "max": ("max", f"The longest {what}."),
    }
    found = {}
    for ending, (rank, meaning) in ranks.items():
        label = f"{family.replace('cost', 'time')}, {rank.replace('th', 'th percentile')}"
        found[f"{family}_{ending}"] = Metric(label, meaning, False, rank, ending == plotted)
    return found


METRICS = {
    "cost": Metric("mean time", "The mean time of one operation."),
    "cost_start": Metric(
        "aeTimerStart", "The mean time with aeTimerStart, which reads the clock in each call."
    ),
    "cost_ids": Metric("ids", "The mean time with ids and the loop's cached clock."),
    "cost_owned": Metric("caller-owned", "The mean time with timers that the caller owns."),
    "cost_classic": Metric(
        "calls in ms",
        "The mean time with the calls that take a delay in milliseconds, as an unchanged "
        "Redis-style program makes them. Each of those reads the clock.",
    ),
    "cost_bound": Metric(
        "bound",
        "The mean time that the loop takes to choose how long to sleep. For that it needs only a "
        "time that is no later than the nearest deadline.",
    ),
    **percentiles("cost", "time of a call"),
    "instructions": Metric("instructions", "Instructions per operation, counted in a simulator."),
    "cache_misses": Metric("cache misses", "Misses of a simulated cache per operation."),
    "branch_misses": Metric("branch misses", "A simulated predictor's misses per operation."),
    "part_polling": Metric("polling", "Time in a pass spent asking the kernel.", plotted=False),
    "part_io": Metric("I/O", "Time in a pass spent in descriptors' handlers.", plotted=False),
    "part_timers": Metric("timers", "Time in a pass spent on timers.", plotted=False),
    "timed_out": Metric("timed out", "The share of requests whose timeout ran.", plotted=False),
    "fired": Metric("fired", "Timers that ran: for each request, or in a trace.", plotted=False),
    "waiting": Metric("waiting", "The mean number of timers that waited.", plotted=False),
    "stall": Metric("longest stall", "The most CPU time that a pass, or 64 calls, took."),
    "memory": Metric("memory", "The memory held, with the caller's handles or ids."),
    "memory_owned": Metric("caller-owned", "The memory held with timers that the caller owns."),
    **percentiles("lateness", "time from a deadline to its callback"),
    "early": Metric("early", "The share of callbacks before their deadline.", plotted=False),
    "wakeups": Metric("wake-ups", "How often in a second the loop slept and woke."),
    "cpu": Metric("CPU time", "The CPU time that the loop used in a second."),
    "throughput": Metric("throughput", "The rate of requests answered.", higher_is_better=True),
    "busy": Metric("busy", "The share of the time that the server was working.", plotted=False),
    **percentiles("latency", "time from when a request was due to its answer", plotted="p99"),
}


def metric(name: str) -> Metric:
    """One that is not described here is still ranked and plotted, as a cost."""
    return METRICS.get(name) or Metric(name.replace("_", " "))
