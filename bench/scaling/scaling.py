"""Measures how costs grow at ten times the kernel size, the kernel count and the stream count.

`build` needs vulcc and `run` a device, so the folder can travel between two machines. Each prints a table.
"""

import argparse
import os
import statistics
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Case:
    title: str
    kernels: int
    steps: int
    streams: int

    def program(self, folder: Path) -> Path:
        return folder.resolve() / f"scaling_{self.kernels}x{self.steps}"


def cases(small: bool) -> list[Case]:
    kernels, steps, streams = (2, 1, 1) if small else (20, 25, 4)
    return [
        Case("least", 1, 1, streams),
        Case("usual", kernels, steps, streams),
        Case("size", kernels, 10 * steps, streams),
        Case("count", 10 * kernels, steps, streams),
        Case("streams", kernels, steps, 10 * streams),
        # Nothing is built ahead for these.
        Case("lone", 1, steps, streams),
        Case("lone size", 1, 10 * steps, streams),
    ]


def compile_once(case: Case, folder: Path) -> tuple[float, float]:
    """Returns the seconds and the peak MiB."""
    source = Path(__file__).with_name("scaling.cu")
    sizes = [f"-DKERNELS={case.kernels}", f"-DSTEPS={case.steps}"]
    start = time.monotonic()
    with subprocess.Popen(["vulcc", "-O3", *sizes, str(source), "-o", str(case.program(folder))]) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"vulcc failed on the case '{case.title}'")
    return time.monotonic() - start, usage.ru_maxrss / 1024


def run_once(case: Case, folder: Path) -> tuple[float, float, float]:
    """Returns the seconds of all first launches, with no cache; the microseconds of a later one; and the peak MiB."""
    cold = {"VULCU_CACHE_DIR": "", "__GL_SHADER_DISK_CACHE": "0", "MESA_SHADER_CACHE_DISABLE": "true"}
    command = [str(case.program(folder)), str(case.streams)]
    result = subprocess.run(command, env=os.environ | cold, stdout=subprocess.PIPE, check=False)
    if result.returncode != 0:
        sys.exit(f"the case '{case.title}' failed")
    first, launch, kibibytes = map(float, result.stdout.split())
    return first, launch * 1e6, kibibytes / 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("step", choices=["build", "run"])
    parser.add_argument("folder", type=Path, help="for the programs")
    parser.add_argument("--small", action="store_true", help="one sample of tiny cases, to check the results")
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)

    builds = options.step == "build"
    columns = ["compile s", "MiB"] if builds else ["first s", "launch us", "MiB"]
    print("".join(f"{title:>11}" for title in ["", "kernels", "steps", "streams", *columns]))
    for case in cases(options.small):
        if builds and case.title == "streams":
            continue
        measure = compile_once if builds else run_once
        samples = [measure(case, options.folder) for _ in range(1 if options.small else 3)]
        medians = [f"{statistics.median(column):.2f}" for column in zip(*samples, strict=True)]
        print(
            "".join(f"{cell:>11}" for cell in [case.title, case.kernels, case.steps, case.streams, *medians])
        )


if __name__ == "__main__":
    main()
