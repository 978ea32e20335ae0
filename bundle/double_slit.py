#!/usr/bin/env python3
"""Runs the double-slit simulator as vulcc and as nvcc built it, checks that they agree, and prints their times."""

import argparse
import filecmp
import os
import random
import shutil
import statistics
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

import nvcc_build
from execute import execute, stop_programs_on_signals
from programs import read_manifest, unpack_programs
from report import markdown

BUNDLE = Path(__file__).resolve().parent
PROGRAMS = {"Vulkan": BUNDLE / "bin/double-slit", "CUDA": BUNDLE / "nvcc/double-slit"}
TIMEOUT_SECONDS = 600
LEAST_RATE_RATIO = 0.95
# Two passes in place each read two floats of a cell and write one.
TWO_PASS_BYTES = 24
SHARE_OF_COPY_RATE = 0.85
# One output of each build, of 1 GB.
SCRATCH_BYTES = 2.2e9


@dataclass
class Case:
    side: int
    scheme: str
    config: str
    # The study's runs stored every frame, and are judged as whole processes. The others time the steps alone.
    as_in_study: bool

    def __str__(self) -> str:
        return f"{self.side} x {self.side}, {self.scheme}"


@dataclass
class Trial:
    seconds: float
    summary: dict[str, str]

    def figure(self, name: str) -> float:
        return float(self.summary[name].split()[0])


def common_keys(side: int, scheme: str) -> str:
    return f"[Grid]\nwidth = {side}\nheight = {side}\ndx = 0.1\n[Consts]\nhbar = 1\nm = 1\n[Time]\nscheme = {scheme}\n"


def study_case(scheme: str, side: int, frames: int) -> Case:
    keys = f"""num frames = {frames}\ndt = 0.001
        [Slits]\nstart 1 = 10\nend 1 = 10\nstart 2 = 10\nend 2 = 10\nslit height = -1
        [Other]\nlayout x = 32\nlayout y = 32\ndispatch x = 128\ndispatch y = 128"""
    return Case(side, scheme, common_keys(side, scheme) + keys, as_in_study=True)


def large_case(scheme: str, side: int, steps: int) -> Case:
    """With a wall, an absorber and a screen, and a packet so wide that hardly a cell is 0."""
    half = side // 2
    keys = f"""num frames = 2\nsteps per frame = {steps}\ndt = 0.004
        [Slits]\nstart 1 = {half - 24}\nend 1 = {half - 17}\nstart 2 = {half + 16}\nend 2 = {half + 23}
        slit height = {half}\n[Grid]\nabsorber = {min(48, side // 8)}\n[Screen]\nrow = {half + side // 8}
        [Packet]\nsigma x = {side // 4}\nsigma y = {side // 4}"""
    return Case(side, scheme, common_keys(side, scheme) + keys, as_in_study=False)


def run(build: str, *arguments: str | Path) -> Trial:
    finished = execute([str(PROGRAMS[build]), *map(str, arguments)], TIMEOUT_SECONDS)
    if finished.status != 0:
        sys.exit(f"The {build} build {finished.complaint()}")
    fields = (line.partition("  ") for line in finished.output.splitlines())
    return Trial(finished.seconds, {name: value.strip() for name, _, value in fields})


def check_agreement(case: Case, config: Path) -> Trial:
    """These runs are not timed, and warm the caches."""
    options = ["--data"] if case.as_in_study else ["--data", "--screen"]
    files = {build: [config.with_name(build + option) for option in options] for build in PROGRAMS}
    ours, theirs = (
        run(build, config, *(f"{option}={path}" for option, path in zip(options, paths, strict=True)))
        for build, paths in files.items()
    )
    if ours.summary["Device"] != theirs.summary["Device"]:
        sys.exit(
            f"Vulkan's device is {ours.summary['Device']}, but CUDA's is {theirs.summary['Device']}; "
            "choose with VULCU_VISIBLE_DEVICES"
        )
    for option, one, other in zip(options, *files.values(), strict=True):
        if not filecmp.cmp(one, other, shallow=False):
            sys.exit(f"{case}: the builds' {option} files differ")
        one.unlink()
        other.unlink()
    return ours


def measure(case: Case, count: int, scratch: Path) -> dict[str, list[Trial]]:
    config, data = scratch / "config.ini", scratch / "timed.data"
    config.write_text(case.config)
    checked = check_agreement(case, config)
    trials: dict[str, list[Trial]] = {build: [] for build in PROGRAMS}
    for build in random.sample([*PROGRAMS] * count, 2 * count):
        trials[build].append(run(build, config, *([f"--data={data}"] if case.as_in_study else [])))
        data.unlink(missing_ok=True)
        if trials[build][-1].summary["Norm drift"] != checked.summary["Norm drift"]:
            sys.exit(f"{case}: a run of the {build} build ended with another norm")
    return trials


def median(trials: list[Trial], name: str) -> float:
    return statistics.median(trial.figure(name) for trial in trials)


def verdict(met: bool) -> str:
    return "met" if met else "MISSED"


def study_rows(case: Case, trials: dict[str, list[Trial]]) -> list[list[str]]:
    seconds = {build: [trial.seconds for trial in runs] for build, runs in trials.items()}
    ratio = statistics.median(seconds["CUDA"]) / statistics.median(seconds["Vulkan"])
    return [
        [
            f"{case}, {build}",
            f"{statistics.median(times):.3f}",
            f"{min(times):.3f} to {max(times):.3f}",
            f"{median(trials[build], 'Start-up'):.3f}",
            f"{median(trials[build], 'Per frame'):.3f}",
            *([f"{ratio:.2f}", verdict(ratio >= 1)] if build == "Vulkan" else ["", ""]),
        ]
        for build, times in seconds.items()
    ]


def rate_row(case: Case, trials: dict[str, list[Trial]], bound: float) -> list[str]:
    ours, theirs = (median(runs, "Rate") / 1e9 for runs in trials.values())
    met = ours >= LEAST_RATE_RATIO * theirs and ours >= bound
    return [str(case), f"{ours:.1f}", f"{theirs:.1f}", f"{ours / theirs:.3f}", f"{bound:.1f}", verdict(met)]


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=3, help="timed runs of each build in each case")
    parser.add_argument("--small", action="store_true", help="small grids, to try the command out")
    parser.add_argument(
        "--scratch", type=Path, metavar="FOLDER", help="for the outputs; by default in memory"
    )
    nvcc_build.add_options(parser)
    options = parser.parse_args()
    if options.trials < 1:
        parser.error("--trials must be positive")
    if options.scratch and not options.scratch.is_dir():
        parser.error(f"--scratch: there is no folder {options.scratch}")
    # A disk would be what is measured.
    if (
        not options.scratch
        and os.path.isdir("/dev/shm")
        and shutil.disk_usage("/dev/shm").free > SCRATCH_BYTES
    ):
        options.scratch = Path("/dev/shm")
    return options


def main() -> int:
    stop_programs_on_signals()
    options = parse_options()
    programs = [program for program in read_manifest(BUNDLE) if program.role == "comparison"]
    for error in nvcc_build.build(BUNDLE, programs, options.nvcc, options.arch, os.cpu_count() or 1).values():
        sys.exit(error)
    if options.build_only:
        return 0

    unpack_programs(BUNDLE)
    copies = [run(build, "bandwidth") for build in PROGRAMS]
    copy_rate = max(trial.figure("Copy") for trial in copies)
    print(f"{copies[0].summary['Device']}, which copies {copy_rate:.0f} GB/s.", end=" ")
    print(f"Medians of {options.trials} trials in random order.", flush=True)
    times = [["Whole process", "Total, s", "Range, s", "Start-up, s", "Per frame, ms", "Ratio", "Verdict"]]
    rates = [["10^9 cell-steps/s", "Vulkan", "CUDA", "Ratio", "Two-pass bound", "Verdict"]]
    with tempfile.TemporaryDirectory(dir=options.scratch) as scratch:
        for scheme in ("leapfrog", "euler"):
            case = study_case(scheme, 50, 5) if options.small else study_case(scheme, 500, 500)
            times += study_rows(case, measure(case, options.trials, Path(scratch)))
        print(f"\n{markdown(times)}", flush=True)
        bound = SHARE_OF_COPY_RATE * copy_rate / TWO_PASS_BYTES
        for scheme, steps in [("leapfrog", 4000), ("euler", 1000)]:
            case = large_case(scheme, 64, 20) if options.small else large_case(scheme, 8192, steps)
            rates.append(rate_row(case, measure(case, options.trials, Path(scratch)), bound))
    print(f"\n{markdown(rates)}\n\nThe two builds' outputs are the same to the bit.")
    return 0


if __name__ == "__main__":
    sys.exit(main())
