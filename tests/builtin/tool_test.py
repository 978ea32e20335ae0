"""`vulcu kernels`. The arguments are that program and the library of planted faults."""

import json
import os
import re
import subprocess
import sys
import unittest

VULCU, PLANTED = sys.argv[1:3]


def kernels(*words: str, **environment: str) -> subprocess.CompletedProcess[str]:
    command = [VULCU, "kernels", *words]
    return subprocess.run(command, capture_output=True, text=True, check=False, env=os.environ | environment)


class Describing(unittest.TestCase):
    def test_the_list_as_json(self) -> None:
        entries = json.loads(kernels("list", "--json", VULCU_DISABLE="float64").stdout)
        by_name = {entry["name"]: entry for entry in entries}
        self.assertGreaterEqual(len(by_name), 391)
        self.assertTrue(all(re.fullmatch(r"\d+\.\d+", entry["version"]) for entry in entries))
        self.assertTrue(by_name["vulcu.blas.gemm.f32"]["supported"])
        self.assertIn("lacks float64", by_name["vulcu.blas.gemm.f64"]["why_not"])

    def test_listing_needs_no_device(self) -> None:
        result = kernels("list", "gemm", VK_DRIVER_FILES=os.devnull)
        self.assertEqual((result.returncode, len(result.stdout.splitlines())), (0, 7))

    def test_show_takes_names_as_people_type_them(self) -> None:
        for name in ["vulcu.normalise.softmax.f32", " Vulcu.Normalise.SOFTMAX ", "normalise.softmax"]:
            text = kernels("show", name).stdout
            for part in [
                "vulcu.normalise.softmax.f32: supported",
                "accuracy:",
                "reference:",
                "decomposition:",
            ]:
                self.assertIn(part, text)

    def test_wrong_words_fail(self) -> None:
        for words, status, said in [
            (["show", "vulcu.blas.gemm.f8"], 1, "vulcu.blas.gemm has"),
            (["test", "nothing"], 3, "no entry matches nothing"),
            (["bench", "nothing"], 3, "no entry matches nothing"),
            (["test", "gemm", "--after", "nothing"], 1, "--after names nothing"),
            (["test", "--load", __file__], 1, "tool_test.py"),
        ]:
            result = kernels(*words)
            self.assertEqual(result.returncode, status)
            self.assertIn(said, result.stderr)


class Judging(unittest.TestCase):
    def test_each_planted_fault_is_found(self) -> None:
        faults = {
            "unary.exp": "times the bound",
            "unary.neg": "is 0, not -0",
            "activation.relu": "is 0, not",
            "unary.floor": "of y was written",
            "unary.ceil": "y[409",
            "unary.abs": "is an input",
            "unary.rint": "at odd addresses",
            "unary.sin": "a second run",
            "unary.square": "in place",
            "reduce.sum": '"n":70001',
            "statistics.mean": "on average",
            "solver.tridiagonal": "a residual",
        }
        result = kernels(
            "test", "--load", PLANTED, "unary.trunc.f32", *(f"vulcu.{name}.f32" for name in faults)
        )
        self.assertEqual(result.returncode, 1)
        self.assertIn("PASS vulcu.unary.trunc.f32", result.stdout)
        for name, words in faults.items():
            self.assertRegex(result.stdout, rf"FAIL vulcu.{name}.f32 .*{re.escape(words)}")

    def test_only_a_right_result_is_timed(self) -> None:
        result = kernels("bench", "--load", PLANTED, "--mebibytes", "1", "unary.exp.f32", "unary.neg.f16")
        self.assertEqual(result.returncode, 1)
        self.assertIn("FAIL vulcu.unary.exp.f32", result.stdout)
        self.assertRegex(result.stdout, r"PASS vulcu.unary.neg.f16 .* GB/s")

    def test_an_unsupported_entry_is_skipped_with_its_reason(self) -> None:
        result = kernels("test", "unary.neg.f64", VULCU_DISABLE="float64")
        self.assertEqual(result.returncode, 3)
        self.assertRegex(result.stdout, r"SKIP vulcu.unary.neg.f64 +the device lacks float64")


unittest.main(argv=sys.argv[:1])
