"""Makes the bundle from the recipe that CMake wrote. An nvcc build already in it is kept."""

import argparse
import shutil
import subprocess
import sys
from pathlib import Path

from programs import Program, pack_programs, write_manifest

HERE = Path(__file__).resolve().parent
SCRIPTS = ["run.py", "double_slit.py", "execute.py", "nvcc_build.py", "programs.py", "report.py"]
MOST_MEBIBYTES = 40


def place_in_bundle(path: str, build: Path) -> Path:
    """Generated sources go where they would lie in the repository."""
    resolved = Path(path).resolve()
    return "src" / resolved.relative_to(build if resolved.is_relative_to(build) else HERE.parent)


def copy_unit(source: str, flags: list[str], build: Path, bundle: Path) -> list[str]:
    """Copies a source with the headers beside it, and returns its entry for the manifest."""
    place = place_in_bundle(source, build)
    (bundle / place.parent).mkdir(parents=True, exist_ok=True)
    folder = Path(source).parent
    for path in [Path(source), *folder.glob("*.h"), *folder.glob("*.cuh")]:
        shutil.copy(path, bundle / place.parent)
    moved = [f"-I{place_in_bundle(flag[2:], build)}" if flag.startswith("-I") else flag for flag in flags]
    return [str(place), *moved]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("recipe", type=Path)
    parser.add_argument("bundle", type=Path)
    parser.add_argument("--build", type=Path, required=True, help="CMake's build folder")
    parser.add_argument("--strip", required=True, help="the strip program")
    parser.add_argument("--without", nargs="+", default=[], help="programs to leave out, built or not")
    arguments = parser.parse_args()
    bundle: Path = arguments.bundle
    for folder in [bundle / "bin", bundle / "src"]:
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)

    programs: list[Program] = []
    for line in arguments.recipe.read_text().splitlines():
        match line.split("\t"):
            case ["program", role, path]:
                # A plain build leaves out optional libraries, and is the only one here.
                programs.append(Program(Path(path).name.removesuffix("-plain"), role))
                if (name := programs[-1].name) not in arguments.without:
                    subprocess.run([arguments.strip, path, "-o", bundle / "bin" / name], check=True)
            case ["profile", name, disable]:
                programs[-1].profiles[name] = disable
            case ["unit", source, *flags]:
                programs[-1].units.append(copy_unit(source, flags, arguments.build.resolve(), bundle))
            case _:
                sys.exit(f"{arguments.recipe} has a line that makes no sense: {line}")
    pack_programs(bundle)
    write_manifest(bundle, [program for program in programs if program.name not in arguments.without])
    for path in [
        *(HERE / script for script in SCRIPTS),
        HERE.parent / "LICENSE",
        HERE.parent / "docs/benchmarks.md",
        HERE.parent / "docs/benchmarks.svg",
        HERE.parent / "docs/double-slit.md",
        HERE.parent / "docs/double-slit.png",
    ]:
        shutil.copy(path, bundle)
    shutil.copytree(HERE.parent / "apps/double-slit/configs", bundle / "configs", dirs_exist_ok=True)

    ours = [path for path in bundle.rglob("*") if path.is_file() and not path.is_relative_to(bundle / "nvcc")]
    mebibytes = sum(path.stat().st_size for path in ours) / 2**20
    print(f"{bundle}: {mebibytes:.1f} MiB")
    if mebibytes > MOST_MEBIBYTES:
        sys.exit(f"The bundle is larger than its limit of {MOST_MEBIBYTES} MiB")
    return 0


if __name__ == "__main__":
    sys.exit(main())
