"""CMake projects build after `eval "$(vulcu env)"`, with no option, whatever other toolkit there is."""

import os
import unittest

from shell import ENTER, ShellTest

CMAKE = os.environ["NEW_CMAKE" if os.environ["PROJECT_CMAKE"] == "new" else "OLD_CMAKE"]
GENERATOR = os.environ["PROJECT_GENERATOR"]
CONFIGURE = '"$CMAKE" -G "$PROJECT_GENERATOR" -B out -Wno-dev' + (
    ' -DCMAKE_MAKE_PROGRAM="$NINJA"' if GENERATOR == "Ninja" else ""
)
BUILD = '"$CMAKE" --build out'


class Projects(ShellTest):
    def setUp(self) -> None:
        super().setUp()
        self.project = self.copy_project()
        self.variables["CMAKE"] = CMAKE
        self.plant_other_toolkit()

    def change_header(self) -> None:
        header = self.project / "step.h"
        header.write_text(header.read_text().replace("3", "5"))

    def test_the_cuda_language(self) -> None:
        self.assertIn(
            "identification is NVIDIA 12.4", self.succeed(f"{ENTER}{CONFIGURE} -S project; {BUILD}")
        )
        self.assertEqual(self.succeed(f"{ENTER}out/all_kinds"), "12\n")
        # These need no variables, and nor does a later build.
        self.assertEqual(
            self.succeed("out/libraries; out/static_libraries; out/native"),
            "30 -10\n30 -10\n1 1\n",
        )
        self.assertIn("libvulcu_cudart.so", self.succeed("readelf -d out/libwith_shared_runtime.so"))
        self.assertNotIn("libvulcu", self.succeed("readelf -d out/libin_shared.so out/static_libraries"))
        self.assertNotIn("Building", self.succeed(BUILD))
        self.change_header()
        self.assertNotIn("caller.cu", self.succeed(BUILD))
        self.assertEqual(self.succeed(f"{ENTER}out/all_kinds"), "20\n")

    def test_the_find_modules(self) -> None:
        self.succeed(f"{ENTER}{CONFIGURE} -S project/without_language; {BUILD}")
        self.assertEqual(self.succeed("out/old_way; out/old_way_separate; out/libraries"), "3\n3\n30 -10\n")
        self.change_header()
        self.succeed(f"{ENTER}{BUILD}")
        self.assertEqual(self.succeed("out/old_way; out/old_way_separate"), "5\n5\n")


if __name__ == "__main__":
    unittest.main()
