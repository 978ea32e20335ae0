"""The programs of a bundle, as its manifest.json lists them."""

import json
import lzma
import shutil
import tarfile
from dataclasses import asdict, dataclass, field
from pathlib import Path


@dataclass
class Program:
    name: str
    # suite       named tests, which print a RUN line and then a PASS, FAIL or SKIP line each
    # endurance   a suite that keeps the device busy, so it runs after the others and alone
    # test        one test, judged by its exit status
    # benchmarks  like a suite, with a time and a rate on each PASS line
    # startup     timed as a whole process
    # comparison  the simulator, which double_slit.py runs
    # registry    `vulcu kernels`, whose test is a suite and whose bench has a table of its own
    # tool        only carried
    role: str
    # The value of VULCU_DISABLE for each profile in which a test runs.
    profiles: dict[str, str] = field(default_factory=dict)
    # A source and then its flags, with paths relative to the bundle. Empty if only vulcc can build the program.
    units: list[list[str]] = field(default_factory=list)


def read_manifest(bundle: Path) -> list[Program]:
    return [Program(**entry) for entry in json.loads((bundle / "manifest.json").read_text())]


def write_manifest(bundle: Path, programs: list[Program]) -> None:
    (bundle / "manifest.json").write_text(json.dumps([asdict(program) for program in programs], indent=1))


def pack_programs(bundle: Path) -> None:
    """Most of their bytes are SPIR-V, which compresses well. The window reaches the last copy of the runtime."""
    filters = [{"id": lzma.FILTER_LZMA2, "preset": 1, "dict_size": 32 << 20}]
    with (
        lzma.open(bundle / "bin.tar.xz", "wb", filters=filters) as file,
        tarfile.open(fileobj=file, mode="w|") as archive,
    ):
        archive.add(bundle / "bin", "bin")
    shutil.rmtree(bundle / "bin")


def unpack_programs(bundle: Path) -> None:
    archive = bundle / "bin.tar.xz"
    if archive.exists():
        shutil.unpack_archive(archive, bundle)
        archive.unlink()
