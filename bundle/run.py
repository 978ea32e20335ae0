#!/usr/bin/env python3
"""Runs the bundle's tests and benchmarks under vulcu and under CUDA, and prints a table of speed ratios."""

import argparse
import json
import os
import statistics
import sys
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import asdict
from pathlib import Path

import nvcc_build
import report
from execute import Results, execute, run_suite, run_test, stop_programs_on_signals
from programs import Program, read_manifest, unpack_programs

BUNDLE = Path(__file__).resolve().parent
FOLDERS = {"vulcu": BUNDLE / "bin", "cuda": BUNDLE / "nvcc"}
STARTUP = "runtime.startup"
STARTUP_SAMPLES = 5
# Turns off vulcu's cache, and those of NVIDIA's two drivers and of Mesa.
NO_CACHES = [
    "VULCU_CACHE_DIR=",
    "__GL_SHADER_DISK_CACHE=0",
    "CUDA_CACHE_DISABLE=1",
    "MESA_SHADER_CACHE_DISABLE=1",
]
REGISTRY_TIMEOUTS = 3  # it builds several hundred pipelines


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--tests", action="store_true", help="only the tests")
    add("--bench", action="store_true", help="only the benchmarks")
    add("--filter", nargs="+", default=[], metavar="PART", help="only what has one of these in its name")
    add("--small", action="store_true", help="small benchmarks, checked and not timed, for a CPU device")
    add("--no-nvcc", action="store_true", help="only vulcu's side")
    nvcc_build.add_options(parser)
    add("--json", type=Path, default=BUNDLE / "results.json", metavar="FILE", help="where the results go")
    add("--timeout", type=float, default=180, metavar="SECONDS", help="for each program")
    add("--jobs", type=int, default=os.cpu_count(), help="compilations or test programs at once")
    options = parser.parse_args()
    if options.jobs < 1 or options.timeout <= 0:
        parser.error("--jobs and --timeout must be positive")
    if not options.json.parent.is_dir():
        parser.error(f"--json: there is no folder {options.json.parent}")
    if options.build_only and options.no_nvcc:
        parser.error("--build-only and --no-nvcc leave nothing to do")
    return options


def is_selected(program: Program, options: argparse.Namespace) -> bool:
    def matches(name: str) -> bool:
        return not options.filter or any(part in name for part in options.filter)

    tests, bench = options.tests or not options.bench, options.bench or not options.tests
    roles = {
        "suite": tests,
        "endurance": tests,
        "registry": True,
        "test": tests and matches(program.name),
        "benchmarks": bench,
        "startup": bench and matches(STARTUP),
    }
    return bool(roles.get(program.role))


def run_tests(
    programs: list[Program], with_cuda: set[str], options: argparse.Namespace
) -> dict[str, Results]:
    """Shows each program's results as it ends, so that a run that is cut short still tells them."""

    def run(program: Program, side: str, disable: str) -> Results:
        path = FOLDERS[side] / program.name
        if program.role == "test":
            return run_test(path, options.timeout, disable)
        if program.role == "registry":
            return run_suite(
                [str(path), "test", *options.filter], REGISTRY_TIMEOUTS * options.timeout, disable
            )
        return run_suite([str(path), *options.filter], options.timeout, disable)

    runs = {}
    with ThreadPoolExecutor(options.jobs) as pool:
        for program in programs:
            if program.role in ("suite", "test", "registry"):
                for profile, disable in program.profiles.items():
                    runs[f"{program.name}, vulcu, {profile}"] = pool.submit(run, program, "vulcu", disable)
                if program.name in with_cuda:
                    runs[f"{program.name}, CUDA"] = pool.submit(run, program, "cuda", "")
        titles = {future: title for title, future in runs.items()}
        for future in as_completed(titles):
            show({titles[future]: future.result()})
    results = {title: future.result() for title, future in runs.items()}
    for program in programs:
        if program.role == "endurance":
            for profile, disable in program.profiles.items():
                title = f"{program.name}, vulcu, {profile}"
                results[title] = run(program, "vulcu", disable)
                show({title: results[title]})
    return results


def time_startup(name: str, cold: bool, sides: dict[str, Results], options: argparse.Namespace) -> None:
    """The sides take turns, so that both meet the same machine. The first run of each warms its caches."""
    row = f"{STARTUP}_cold" if cold else STARTUP
    seconds: dict[str, list[float]] = {side: [] for side in sides}
    for _ in range(1 if options.small else 1 + STARTUP_SAMPLES):
        for side, results in sides.items():
            if row not in results.failed:
                command = ["env", *(NO_CACHES if cold else []), str(FOLDERS[side] / name)]
                finished = execute(command, options.timeout)
                seconds[side].append(finished.seconds)
                if finished.status != 0:
                    results.failed[row] = finished.complaint()
    for side, results in sides.items():
        if row not in results.failed:
            results.passed[row] = "" if options.small else f"{statistics.median(seconds[side][1:]) * 1e6} us"


def run_benchmarks(
    programs: list[Program], with_cuda: set[str], options: argparse.Namespace
) -> dict[str, Results]:
    """One program at a time, with nothing else running."""
    results = {side: Results() for side in FOLDERS}
    for program in programs:
        sides = ["vulcu", "cuda"] if program.name in with_cuda else ["vulcu"]
        if program.role == "benchmarks":
            for side in sides:
                command = [
                    str(FOLDERS[side] / program.name),
                    *(["--small"] if options.small else []),
                    *options.filter,
                ]
                results[side].add(run_suite(command, options.timeout))
        elif program.role == "startup":
            for cold in (False, True):
                time_startup(program.name, cold, {side: results[side] for side in sides}, options)
    ours, theirs = results["vulcu"].device, results["cuda"].device
    if ours and theirs and ours != theirs:
        results["vulcu"].failed["device"] = (
            f"is {ours}, but CUDA's is {theirs}; choose with VULCU_VISIBLE_DEVICES"
        )
    return results


def time_registry(programs: list[Program], options: argparse.Namespace) -> dict[str, Results]:
    return {
        f"{program.name}, timed": run_suite(
            [str(FOLDERS["vulcu"] / program.name), "bench", *options.filter],
            REGISTRY_TIMEOUTS * options.timeout,
        )
        for program in programs
        if program.role == "registry"
    }


def show(runs: dict[str, Results]) -> None:
    for title, results in runs.items():
        if results.passed or results.failed or results.skipped:
            print(
                f"{title}: {len(results.passed)} passed, {len(results.failed)} failed, {len(results.skipped)} skipped"
            )
        for reason in sorted(set(results.skipped.values())):
            print(f"  skipped because {reason}")
        for name, reason in results.failed.items():
            print(f"  FAIL {name} {reason}")
    sys.stdout.flush()


def main() -> int:
    options = parse_options()
    stop_programs_on_signals()
    programs = [program for program in read_manifest(BUNDLE) if is_selected(program, options)]
    for_nvcc = [] if options.no_nvcc else [program for program in programs if program.units]
    errors = nvcc_build.build(BUNDLE, for_nvcc, options.nvcc, options.arch, options.jobs) if for_nvcc else {}
    build = {"building with nvcc": Results(failed=errors)}
    show(build)
    if options.build_only:
        return 1 if errors else 0

    unpack_programs(BUNDLE)
    with_cuda = {program.name for program in for_nvcc if program.name not in errors}
    tests = run_tests(programs, with_cuda, options) if options.tests or not options.bench else {}
    sides = run_benchmarks(programs, with_cuda, options)
    benchmarks = {"benchmarks, vulcu": sides["vulcu"], "benchmarks, CUDA": sides["cuda"]}
    show(benchmarks)
    rows = [] if options.small else report.compare(sides["vulcu"], sides["cuda"])
    if rows:
        print(f"\n{sides['vulcu'].device}\n\n{report.table(rows)}")

    entries = time_registry(programs, options) if options.bench or not options.tests else {}
    show(entries)
    for results in entries.values():
        if results.passed and not options.small:
            print(f"\n{report.families(results)}")

    runs = build | tests | benchmarks | entries
    correct = not any(results.failed for results in runs.values())
    summary = {
        "device": sides["vulcu"].device,
        "correct": correct,
        "benchmarks": [asdict(row) for row in rows],
        "runs": {title: asdict(results) for title, results in runs.items()},
    }
    options.json.write_text(json.dumps(summary, indent=1) + "\n")
    if correct and not any(results.passed or results.skipped for results in runs.values()):
        sys.exit("Nothing matches the filter")
    return 0 if correct else 1


if __name__ == "__main__":
    sys.exit(main())
