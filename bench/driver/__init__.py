"""Plans and runs the benchmark, and owns the format of a results folder."""
