"""Runs a bundle's programs, each under a time limit, and reads what they print."""

import os
import signal
import subprocess
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

# The exit status of a suite none of whose tests matches the filter.
NOTHING_MATCHED = 3

running_groups: set[int] = set()
starting = threading.RLock()


def stop_programs_on_signals() -> None:
    """Each has a session of its own, so it would outlive the runner and keep the GPU busy."""

    def stop(number: int, _frame: object) -> None:
        with starting:
            for group in list(running_groups):
                with suppress(ProcessLookupError):
                    os.killpg(group, signal.SIGKILL)
            os._exit(128 + number)

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, stop)


@dataclass
class Finished:
    output: str
    status: int | None  # None if it never started, or had to be stopped
    seconds: float
    ending: str

    def complaint(self) -> str:
        last_lines = [line for line in self.output.splitlines() if not line.startswith(("RUN ", "PASS "))][
            -12:
        ]
        return "\n    ".join([self.ending, *last_lines])


def execute(command: list[str], timeout: float, disable: str = "", folder: Path | None = None) -> Finished:
    environment = os.environ | ({"VULCU_DISABLE": disable} if disable else {})
    start = time.perf_counter()
    try:
        # In a group of its own, so that its children can be stopped with it.
        with starting:
            process = subprocess.Popen(
                command,
                cwd=folder,
                env=environment,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                start_new_session=True,
            )
            running_groups.add(process.pid)
    except OSError as error:
        return Finished("", None, 0, f"could not start: {error}")
    status: int | None = None
    try:
        output = process.communicate(timeout=timeout)[0]
        status = process.returncode
        ending = (
            f"ended with status {status}"
            if status >= 0
            else f"was ended by a signal: {signal.strsignal(-status)}"
        )
    except subprocess.TimeoutExpired:
        os.killpg(process.pid, signal.SIGKILL)
        output = process.communicate()[0]
        ending = f"was stopped after {timeout:g} seconds"
    running_groups.discard(process.pid)
    return Finished(output.decode(errors="replace"), status, time.perf_counter() - start, ending)


@dataclass
class Results:
    """For each name, the rest of its line: a measurement, or the reason for a failure or a skip."""

    passed: dict[str, str] = field(default_factory=dict)
    failed: dict[str, str] = field(default_factory=dict)
    skipped: dict[str, str] = field(default_factory=dict)
    device: str = ""

    def add(self, other: "Results") -> None:
        self.passed |= other.passed
        self.failed |= other.failed
        self.skipped |= other.skipped
        self.device = self.device or other.device

    def read(self, output: str) -> str | None:
        """Takes in a suite's lines. Returns the test that began and did not end, if there is one."""
        running = None
        verdicts = {"PASS": self.passed, "FAIL": self.failed, "SKIP": self.skipped}
        for line in output.splitlines():
            word, name, rest = [*line.split(maxsplit=2), "", "", ""][:3]
            if word == "DEVICE":
                self.device = f"{name} {rest}".strip()
            elif word == "RUN":
                running = name
            elif word in verdicts and name == running:
                verdicts[word][name] = rest
                running = None
        return running


def run_suite(command: list[str], timeout: float, disable: str = "") -> Results:
    """After a crash it goes on with the next test, for as long as the time allows."""
    results = Results()
    deadline = time.monotonic() + timeout
    resume: list[str] = []
    while True:
        failures = len(results.failed)
        finished = execute([*command, *resume], max(deadline - time.monotonic(), 0.1), disable)
        unfinished = results.read(finished.output)
        if unfinished is None:
            explained = finished.status in (0, NOTHING_MATCHED) or (
                finished.status == 1 and len(results.failed) > failures
            )
            if not explained:
                results.failed[Path(command[0]).name] = finished.complaint()
            return results
        results.failed[unfinished] = finished.complaint()
        if finished.status is None:
            results.failed[Path(command[0]).name] = f"ran nothing after {unfinished}"
            return results
        resume = ["--after", unfinished]


def run_test(program: Path, timeout: float, disable: str = "") -> Results:
    finished = execute([str(program)], timeout, disable)
    if finished.status == 0:
        return Results(passed={program.name: ""})
    return Results(failed={program.name: finished.complaint()})
