"""Runs the tuner, and puts the rows that it prints into the table of tilings, in place of earlier ones."""

import argparse
import subprocess
import sys
from pathlib import Path


def key_of(row: str) -> str:
    """The device, the numbers and the extent."""
    return row.partition(", {")[0]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", type=Path)
    parser.add_argument("tuner", nargs=argparse.REMAINDER, help="the program and its arguments")
    options = parser.parse_args()
    comment, *old = options.table.read_text().splitlines()
    run = subprocess.run(options.tuner, stdout=subprocess.PIPE, text=True, check=False)
    print(run.stdout, end="")
    new = {key_of(line): line for line in run.stdout.splitlines() if line.startswith("{")}
    rows = {key_of(line): line for line in old} | new
    options.table.write_text("\n".join([comment, *rows.values()]) + "\n")
    print(f"{options.table} has {len(new)} new rows.")
    return run.returncode


if __name__ == "__main__":
    sys.exit(main())
