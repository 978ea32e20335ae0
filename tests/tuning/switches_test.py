"""Each name of `vulcc --without` changes the SPIR-V of the kernel of that name.

Usage: switches_test.py VULCC
"""

import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

VULCC = sys.argv[1]
HERE = Path(__file__).resolve().parent
HELP = subprocess.check_output([VULCC, "--help"], text=True)
NAMES = re.findall(r"-without (\S+)\|all,", HELP)[0].split("|")


def kernels(*flags: str) -> dict[str, bytes]:
    """The best variant of each."""
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([VULCC, "--keep", "-fatbin", *flags, HERE / "kernels.cu"], cwd=folder, check=True)
        return {name: Path(folder, f"kernels.{name}.0.spv").read_bytes() for name in NAMES}


USUAL = kernels()


class Switches(unittest.TestCase):
    def test_each_changes_its_kernel(self) -> None:
        self.assertEqual([name for name in NAMES if kernels("--without", name)[name] == USUAL[name]], [])

    def test_a_pragma_still_unrolls(self) -> None:
        self.assertEqual(kernels("--without=unrolling")["read_only_loads"], USUAL["read_only_loads"])

    def test_all_is_the_whole_list(self) -> None:
        self.assertEqual(kernels("--without=all"), kernels("--without", ",".join(NAMES)))

    def test_an_unknown_name_is_told_the_known_ones(self) -> None:
        command = [VULCC, "--without=unrolling,speed", str(HERE / "kernels.cu")]
        result = subprocess.run(command, capture_output=True, text=True, check=False)
        self.assertEqual(result.returncode, 1)
        self.assertRegex(result.stderr, "takes unrolling.*, not 'unrolling,speed'")

    def test_each_is_in_the_manual(self) -> None:
        manual = (HERE.parents[1] / "docs/vulcc.md").read_text()
        self.assertEqual([name for name in NAMES if f"| `{name}` |" not in manual], [])


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
