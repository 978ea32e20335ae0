"""Turns the two sides' times into ratios, and holds them against the project's targets."""

from dataclasses import dataclass
from statistics import geometric_mean

from execute import Results

# The least geometric mean for a group of benchmarks.
LIBRARY_TARGETS = {
    "level12": 0.95,
    "sgemm": 0.8,
    "hgemm": 0.45,
    "dgemm": 0.0,
    "fft_twos": 0.85,
    "fft_others": 0.6,
    "random": 0.95,
}
MEAN_TARGETS = {"kernel": 1.05, "language": 0.8, **LIBRARY_TARGETS}
# The least ratio for a benchmark, by the start of its name; 0 where only its group's mean has a target.
TARGETS = {
    "kernel.": 0.8,
    "language.": 0.0,
    "texture.": 0.9,
    "runtime.launch_stream": 1.5,
    "runtime.launch_independent": 4.0,
    "runtime.launch_and_wait": 1 / 1.65,
    "runtime.rested_": 0.0,
    "runtime.overlap_": 0.9,
    "runtime.round_trip": 0.5,
    "runtime.child_": 0.1,
    "runtime.graph_": 0.5,
    "runtime.startup_cold": 1 / 1.25,
    "runtime.startup": 1 / 0.8,
    "runtime.malloc_free": 5.0,
    "runtime.copy_pageable": 2.0,
    "runtime.copy_": 0.9,
    "specialized.": 1.5,
    "naive.": 0.0,
    "unordered.": 4.0,
    "rays.": 0.0,
    "builtin.": 0.8,
    "fused.": 0.0,
    **{f"{group}.": 0.0 for group in LIBRARY_TARGETS},
}
# Five fused operations may take 1.2 times as long as one.
FUSION_TARGET = 1 / 1.2
# Of a copy's bandwidth, for the mean of these families of built-ins.
FAMILY_TARGET = 0.9
MAP_FAMILIES = ["activation", "binary", "bits", "compare", "complex", "convert", "unary"]
FAMILIES_WITH_TARGET = [*MAP_FAMILIES, "move", "normalise", "reduce"]


@dataclass
class Timing:
    microseconds: float
    rate: str


@dataclass
class Row:
    name: str
    target: float
    vulcu: Timing | None = None
    cuda: Timing | None = None
    ratio: float | None = None  # CUDA's time over vulcu's, so more is better
    verdict: str = ""


def timing(results: Results, name: str) -> Timing | None:
    """Reads the rest of a PASS line, such as `12.5 us 3000.00 GB/s`."""
    words = results.passed.get(name, "").split()
    return Timing(float(words[0]), " ".join(words[2:])) if words else None


def judged(row: Row, ratio: float) -> Row:
    row.ratio = ratio
    if row.target:
        row.verdict = "met" if ratio >= row.target else "MISSED"
    else:
        row.verdict = ""
    return row


def summarize(group: str, rows: list[Row]) -> list[Row]:
    ratios = [row.ratio for row in rows if row.name.startswith(f"{group}.")]
    measured = [ratio for ratio in ratios if ratio is not None]
    if not measured:
        return []
    mean = Row(f"{group}: geometric mean of {len(ratios)}", MEAN_TARGETS[group], verdict="INCOMPLETE")
    least = Row(f"{group}: minimum of {len(ratios)}", TARGETS[f"{group}."], verdict="INCOMPLETE")
    # A mean that left out the kernels that failed would flatter.
    if len(measured) < len(ratios):
        return [mean, least]
    return [judged(mean, geometric_mean(measured)), judged(least, min(measured))]


def compare(vulcu: Results, cuda: Results) -> list[Row]:
    rows = []
    for name in sorted({*vulcu.passed, *vulcu.failed, *cuda.passed, *cuda.failed}):
        target = next((value for start, value in TARGETS.items() if name.startswith(start)), None)
        if target is None:
            continue
        row = Row(name, target, timing(vulcu, name), timing(cuda, name))
        if name in vulcu.failed or name in cuda.failed:
            row.verdict = "FAILED"
        elif row.vulcu and row.cuda:
            judged(row, row.cuda.microseconds / row.vulcu.microseconds)
        rows.append(row)
    one, five = timing(vulcu, "fused.one"), timing(vulcu, "fused.five")
    if one and five:
        rows.append(
            judged(
                Row("fused: five beside one, under vulcu", FUSION_TARGET),
                one.microseconds / five.microseconds,
            )
        )
    return rows + [mean for group in MEAN_TARGETS for mean in summarize(group, rows)]


def table(rows: list[Row]) -> str:
    def cells(row: Row) -> list[str]:
        times = [f"{side.microseconds:,.2f}" if side else "" for side in (row.vulcu, row.cuda)]
        ratio = "" if row.ratio is None else f"{row.ratio:.2f}"
        return [
            row.name,
            *times,
            row.vulcu.rate if row.vulcu else "",
            ratio,
            f"{row.target:.2f}" if row.target else "",
            row.verdict,
        ]

    heading = ["Benchmark", "vulcu, us", "CUDA, us", "vulcu's rate", "Ratio", "Target", "Verdict"]
    return markdown([heading, *map(cells, rows)])


def families(results: Results) -> str:
    """From the lines of `vulcu kernels bench`."""
    ratios: dict[str, list[float]] = {}
    for name, line in results.passed.items():
        ratios.setdefault(name.split(".")[1], []).append(float(line.partition(" of a copy")[0].split()[-1]))
    rows = [["Built-ins", "Entries", "Geometric mean, of a copy", "Least", "Verdict"]]
    for family, values in sorted(ratios.items()):
        mean = geometric_mean(values) if min(values) > 0 else 0
        verdict = judged(Row(family, FAMILY_TARGET if family in FAMILIES_WITH_TARGET else 0), mean).verdict
        rows.append([family, str(len(values)), f"{mean:.2f}", f"{min(values):.2f}", verdict])
    return markdown(rows)


def markdown(rows: list[list[str]]) -> str:
    """A table under its first row, aligned so that it reads in a terminal too."""
    lines = list(rows)
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    left = (0, len(widths) - 1)
    lines.insert(1, ["-" * (width - 1) + ("-" if i in left else ":") for i, width in enumerate(widths)])
    padded = [
        [cell.ljust(widths[i]) if i in left else cell.rjust(widths[i]) for i, cell in enumerate(line)]
        for line in lines
    ]
    return "\n".join(f"| {' | '.join(line)} |" for line in padded)
