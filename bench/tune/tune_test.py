"""The tuner checks each tiling that fits the device, and replaces only that device's rows."""

import subprocess
import sys
import tempfile
from pathlib import Path

root = Path(__file__).resolve().parents[2]
before = (root / "registry/kernels/tuned_tilings.inc").read_text()
with tempfile.TemporaryDirectory() as folder:
    table = Path(folder) / "table.inc"
    table.write_text(before + '{"llvmpipe", Numbers::kFloat, Extent::kLarge, {1, 1, 1, 1, 1, 1}},\n')
    tuner = [sys.argv[1], "--small", "floats", "doubles"]
    subprocess.run([sys.executable, root / "scripts/tune.py", table, *tuner], check=True)
    after = table.read_text()
assert after.startswith(before)
assert after.count('{"llvmpipe", ') == 8
assert "{1, 1, 1" not in after
