"""Runs double-slit in a folder of its own. CMake names the programs in the environment."""

import array
import os
import shutil
import signal
import subprocess
import tempfile
import time
import unittest
from collections.abc import Sequence
from pathlib import Path
from typing import Any

PROGRAM = os.environ["DOUBLE_SLIT"]
PLAIN_PROGRAM = os.environ["DOUBLE_SLIT_PLAIN"]
MPIRUN = os.environ["MPIRUN"]
FFMPEG = os.environ["FFMPEG"]
TIMEOUT_SECONDS = 120

WIDTH, HEIGHT, FRAMES = 61, 75, 6
CONFIG = f"""[Slits]
start 1 = 23
end 1 = 25
start 2 = 35
end 2 = 37
slit height = 30

[Grid]
width = {WIDTH}
height = {HEIGHT}
dx = 0.1
absorber = 6

[Time]
num frames = {FRAMES}
steps per frame = 23
dt = 0.004

[Consts]
hbar = 1.0
m = 1.0

[Screen]
row = 36
"""


def edited(*changes: str, config: str = CONFIG) -> str:
    """Sets `key = value` in its line, or else at the end."""
    lines = config.splitlines()
    for change in changes:
        start = change.partition("=")[0] + "="
        place = next((i for i, line in enumerate(lines) if line.startswith(start)), len(lines))
        lines[place : place + 1] = [change]
    return "\n".join(lines) + "\n"


class Workspace(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix="double slit; "))
        self.addCleanup(shutil.rmtree, self.folder)

    def call(
        self, config: str, *arguments: str, start: Sequence[str] = (PROGRAM,), status: int = 0, **options: Any
    ) -> str:
        (self.folder / "run.ini").write_bytes(config.encode())
        finished = subprocess.run(
            [*start, "run.ini", *arguments],
            cwd=self.folder,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            check=False,
            timeout=TIMEOUT_SECONDS,
            **options,
        )
        self.assertEqual(finished.returncode, status, finished.stdout + finished.stderr)
        output: str = finished.stdout + finished.stderr
        return output

    def results(self, config: str, *arguments: str, start: Sequence[str] = (PROGRAM,)) -> tuple[bytes, bytes]:
        self.call(config, "--data", "out.data", "--screen", "out.csv", *arguments, start=start)
        return self.read("out.data"), self.read("out.csv")

    def read(self, name: str) -> bytes:
        return (self.folder / name).read_bytes()

    def names(self) -> list[str]:
        return sorted(path.name for path in self.folder.iterdir())

    def check_interrupt(self, start: Sequence[str], number: signal.Signals) -> int:
        """Interrupts a long run once it writes, sees that nothing is lost or left, and returns its status."""
        (self.folder / "run.ini").write_text(edited("num frames = 100", "steps per frame = 100000000"))
        (self.folder / "out.data").write_text("precious")
        command = [*start, "run.ini", "--data", "out.data", "--screen", "out.csv"]
        with subprocess.Popen(
            command,
            cwd=self.folder,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        ) as process:
            try:
                deadline = time.monotonic() + TIMEOUT_SECONDS
                while not any(path.stat().st_size for path in self.folder.glob(".*")):
                    self.assertTrue(process.poll() is None and time.monotonic() < deadline)
                    time.sleep(0.02)
                process.send_signal(number)
                self.assertIn(b"interrupted", process.communicate(timeout=TIMEOUT_SECONDS)[0])
            finally:
                process.kill()
        self.assertEqual(self.names(), ["out.data", "run.ini"])
        self.assertEqual(self.read("out.data"), b"precious")
        return process.returncode


def frames_of(data: bytes) -> list[list[complex]]:
    cells = WIDTH * HEIGHT
    floats = array.array("f", data)
    values = [complex(re, im) for re, im in zip(floats[::2], floats[1::2], strict=True)]
    return [values[start : start + cells] for start in range(0, len(values), cells)]
