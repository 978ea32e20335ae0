"""Tests run.py on a bundle of shell scripts, which can be made to fail, crash and hang."""

import json
import os
import re
import select
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from typing import Any

from assemble import HERE, SCRIPTS
from programs import Program, write_manifest

# Its sources are shell scripts, so to compile or to link is to copy.
FAKE_NVCC = """
echo "$*" >> calls
for word; do case $word in src/*|*.o) : ${input:=$word};; esac; done
cp "$input" "$word" && chmod +x "$word"
"""


def timings(device: str = "A GPU", **microseconds: float) -> str:
    lines = (
        f"echo RUN kernel.{name}; echo PASS kernel.{name} {time} us 1 GB/s\n"
        for name, time in microseconds.items()
    )
    return f"echo DEVICE {device}\n" + "".join(lines)


class ScriptedBundle(unittest.TestCase):
    def setUp(self) -> None:
        self.bundle = Path(tempfile.mkdtemp(prefix="a bundle; "))
        self.addCleanup(shutil.rmtree, self.bundle)
        for script in SCRIPTS:
            shutil.copy(HERE / script, self.bundle)
        self.write("fake-nvcc", FAKE_NVCC)

    def write(self, name: str, script: str) -> None:
        path = self.bundle / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(f"#!/bin/sh\n{script}\n")
        path.chmod(0o755)

    def run_script(self, name: str, status: int, *options: str) -> str:
        script, nvcc = str(self.bundle / name), str(self.bundle / "fake-nvcc")
        command = [sys.executable, "-B", script, "--nvcc", nvcc, *options]
        finished = subprocess.run(command, capture_output=True, text=True, check=False)
        self.assertEqual(finished.returncode, status, finished.stdout + finished.stderr)
        self.assertNotIn("Traceback", finished.stderr)
        return finished.stdout + finished.stderr


class RunTest(ScriptedBundle):
    def install(self, role: str, vulcu: str, cuda: str = "") -> None:
        self.write("bin/program", vulcu)
        self.write("src/program.cu", cuda)
        write_manifest(
            self.bundle, [Program("program", role, {"floor": "float64"}, [["src/program.cu", "-O1"]])]
        )

    def run_bundle(self, status: int, *options: str) -> Any:
        self.run_script("run.py", status, *options)
        return json.loads((self.bundle / "results.json").read_text())

    def test_ratios_mean_and_minimum(self) -> None:
        self.install("benchmarks", timings(a=10, b=10), timings(a=5, b=20))
        rows = self.run_bundle(0)["benchmarks"]
        self.assertEqual([round(row["ratio"], 6) for row in rows], [0.5, 2, 1, 0.5])
        self.assertEqual([row["verdict"] for row in rows], ["MISSED", "met", "MISSED", "MISSED"])

    def test_each_group_has_its_own_mean(self) -> None:
        ours, theirs = timings(a=10, b=10, c=10), timings(a=10, b=5, c=20)
        regroup = re.compile(r"kernel(?=\.[bc])")
        self.install("benchmarks", regroup.sub("language", ours), regroup.sub("language", theirs))
        rows = self.run_bundle(0)["benchmarks"]
        self.assertEqual([round(row["ratio"], 6) for row in rows], [1, 0.5, 2, 1, 1, 1, 0.5])
        self.assertEqual([row["verdict"] for row in rows], ["met", "", "", "MISSED", "met", "met", ""])

    def test_a_wrong_result_gives_no_ratio_and_no_mean(self) -> None:
        self.install(
            "benchmarks",
            timings(a=1) + "echo RUN kernel.b; echo FAIL kernel.b wrong; exit 1",
            timings(a=1, b=1),
        )
        rows = self.run_bundle(1)["benchmarks"]
        self.assertEqual([row["verdict"] for row in rows], ["met", "FAILED", "INCOMPLETE", "INCOMPLETE"])

    def test_both_sides_must_use_one_device(self) -> None:
        self.install("benchmarks", timings("A CPU", a=1), timings(a=1))
        self.assertIn("device", self.run_bundle(1)["runs"]["benchmarks, vulcu"]["failed"])

    def test_a_suite_goes_on_after_a_crash(self) -> None:
        self.install(
            "suite", '[ "$2" = a ] || { echo RUN a; kill -KILL $$; }; echo RUN b; echo PASS b $VULCU_DISABLE'
        )
        results = self.run_bundle(1)["runs"]["program, vulcu, floor"]
        self.assertEqual((list(results["failed"]), results["passed"]), (["a"], {"b": "float64"}))

    def test_a_crash_after_the_last_test_fails(self) -> None:
        self.install("suite", "echo RUN a; echo PASS a; kill -KILL $$")
        self.assertIn("program", self.run_bundle(1)["runs"]["program, vulcu, floor"]["failed"])

    def test_a_hang_is_stopped_with_its_children(self) -> None:
        self.install("test", "sleep 600 & sleep 600")
        results = self.run_bundle(1, "--no-nvcc", "--timeout", "0.3")["runs"]["program, vulcu, floor"]
        self.assertIn("was stopped", results["failed"]["program"])

    def test_a_filter_that_matches_nothing_fails(self) -> None:
        self.install("suite", "exit 3", "exit 3")
        self.run_bundle(1, "--filter", "nothing")

    def test_a_run_that_is_stopped_has_told_its_results_and_leaves_no_program(self) -> None:
        pipe = self.bundle / "pipe"
        os.mkfifo(pipe)
        self.write("bin/slow", f"exec sleep 60 > '{pipe}'")
        self.write("bin/quick", "")
        write_manifest(self.bundle, [Program(name, "test", {"all": ""}, []) for name in ("slow", "quick")])
        command = [sys.executable, "-B", str(self.bundle / "run.py"), "--no-nvcc", "--jobs", "2"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as runner, pipe.open() as held:
            assert runner.stdout is not None
            self.assertIn("quick, vulcu, all: 1 passed", runner.stdout.readline())
            self.assertEqual(select.select([held], [], [], 0)[0], [])
            runner.terminate()
            self.assertEqual(runner.wait(), 143)
            self.assertEqual(select.select([held], [], [], 10)[0], [held], "the slow program lives on")

    def test_a_missing_nvcc_is_named(self) -> None:
        self.install("test", "")
        (self.bundle / "fake-nvcc").unlink()
        self.assertIn("fake-nvcc", self.run_bundle(1)["runs"]["building with nvcc"]["failed"]["program"])

    def test_an_nvcc_build_is_reused_until_its_sources_change(self) -> None:
        self.install("startup", "")
        self.run_bundle(0, "--arch", "sm_90")
        self.assertEqual(self.run_bundle(0)["benchmarks"][0]["name"], "runtime.startup")
        self.write("src/program.cu", "exit 1")
        self.run_bundle(1)
        calls = [line.split()[:2] for line in (self.bundle / "calls").read_text().splitlines()]
        self.assertEqual(calls, 2 * [["-O3", "-arch=sm_90"]] + 2 * [["-O3", "-arch=native"]])


if __name__ == "__main__":
    unittest.main()
