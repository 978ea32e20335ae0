"""Checks all code: formatting, the arrows between the parts, the registry's schema, clang-tidy, ruff and mypy."""

import argparse
import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

BUILD = Path("build")
PRELUDE = "include/cuda/vulcu_prelude.h"
# Through these clang-tidy reads the public ones.
HEADERS = [
    PRELUDE,
    "include/vulcu/vulkan.hpp",
    "include/vulcu/rays.hpp",
    "include/vuda/vuda_runtime.hpp",
    "include/vulcu/builtin.hpp",
]
LOAD_PLUGIN = f"--load={BUILD}/lib/vulcu/frontend.so"  # clang-tidy ignores -fplugin

# The public headers are also read as C, their macros take types, and threadIdx and its kin are never defined.
NOT_FOR_PUBLIC_HEADERS = [
    "modernize-use-nullptr",
    "bugprone-casting-through-void",
    "bugprone-macro-parentheses",
    "bugprone-dynamic-static-initializers",
]

# What each part may include, besides itself and the standard library. docs/design.md draws these arrows.
ARROWS = {
    "src/base": set(),
    "src/abi": {"src/base"},
    "src/compiler": {"src/abi", "src/base", "llvm", "spirv"},
    "src/compiler/driver": {"src/base"},
    "src/openmp": set(),
    "src/vk": {"src/abi", "src/base", "vulkan"},
    "src/runtime": {"src/vk", "src/abi", "src/base", "vulkan", "spirv"},
    "src/cudart": {"src/runtime", "src/abi", "src/base"},
    "src/registry": {"src/base"},
    "src/libraries": set(),
    "registry": set(),
    "include/cuda": set(),
    "include/vulcu": {"vulkan"},
    "include/vuda": {"vulkan"},
    "devicelib": {"src/abi", "include/cuda", "llvm"},
    "tools/vulcc": {"src/compiler", "src/compiler/driver", "src/abi", "src/base", "llvm", "spirv"},
    "tools/vulcu": {"src/compiler/driver", "src/runtime", "src/vk", "src/abi", "src/base"},
    "tools/kernels": {"src/base"},
    "apps/double-slit": set(),
}
LIBRARIES = {
    "llvm": ("llvm/", "llvm-c/", "clang/"),
    "spirv": ("spirv/", "spirv-tools/"),
    "vulkan": ("vulkan/", "volk"),
}

# A port to another system changes these files, and no others.
SYSTEM_FILES = {"src/base/os.cpp", "src/compiler/driver/process.cpp"}
SYSTEM_USE = r'include <(sys/|linux/|(dlfcn|elf|fcntl|link|poll|pthread|sched|spawn|unistd)\.h)|"/proc/'


def run(command: list[str]) -> bool:
    """Runs a checker, and shows what it printed only if it fails."""
    result = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, check=False)
    if result.returncode != 0:
        print(result.stdout.decode(errors="replace"), f"failed: {shlex.join(command[:3])}", flush=True)
    return result.returncode == 0


def project_files() -> list[str]:
    command = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    return [name for name in subprocess.check_output(command, text=True).split("\0") if os.path.isfile(name)]


def part_of(path: str) -> str | None:
    return max((part for part in ARROWS if path.startswith(part + "/")), key=len, default=None)


def part_included(source: str, header: str) -> str | None:
    """The part or library that an #include of `source` leads to, if it is one that has arrows."""
    if header.startswith("../"):
        return part_of(os.path.normpath(Path(source).parent / header))
    library = next((name for name, starts in LIBRARIES.items() if header.startswith(starts)), None)
    return library or part_of("src/" + header)


def check_arrows(sources: list[str]) -> bool:
    faults = []
    for source in sources:
        part = part_of(source)
        if part is None:
            if source.startswith(("src/", "tools/", "apps/")):
                faults.append(f"{source}: its folder has no entry in ARROWS")
            continue
        for header in re.findall(r'^\s*#\s*include\s*[<"]([^>"]+)', Path(source).read_text(), re.MULTILINE):
            used = part_included(source, header)
            if used is not None and used != part and used not in ARROWS[part]:
                faults.append(f"{source}: {part} must not include {header}")
    for fault in faults:
        print(fault)
    return not faults


def check_system_calls(sources: list[str]) -> bool:
    portable = [name for name in sources if name.startswith(("src/", "tools/")) and name not in SYSTEM_FILES]
    faults = [name for name in portable if re.search(SYSTEM_USE, Path(name).read_text())]
    for name in faults:
        print(f"{name}: calls of the operating system belong in src/base/os.cpp")
    return not faults


def recorded_cuda_flags() -> dict[str, list[str]]:
    """The flags with which the build gives each source to vulcc."""
    rows = (line.split("\t") for line in (BUILD / "cuda_commands.tsv").read_text().splitlines())
    return {os.path.realpath(row[0]): [flag for flag in row[1:] if flag] for row in rows}


def clang_flags_from_vulcc(source: str, flags: list[str], clang_pass: str) -> list[str]:
    """The flags of one of vulcc's two passes over `source`."""
    command = [str(BUILD / "bin/vulcc"), "--dryrun", "-M", "-x", "cu", *flags, source]
    lines = subprocess.check_output(command, stderr=subprocess.STDOUT, text=True).splitlines()
    words = shlex.split(next(line for line in lines if clang_pass in line))
    return words[2 : words.index("-M")]


def tidy_command(source: str, built: set[str], cuda_flags: dict[str, list[str]]) -> list[str]:
    command = ["clang-tidy", "--quiet", source]
    path = os.path.realpath(source)
    if source == PRELUDE:
        # The public headers count as system headers wherever else they are read.
        flags = clang_flags_from_vulcc(source, [], "--cuda-device-only")
        flags.remove("--include=vulcu_prelude.h")
        command += [LOAD_PLUGIN, "--system-headers", "--header-filter=/(include/cuda|build/include)/"]
        return [*command, "--checks=-" + ",-".join(NOT_FOR_PUBLIC_HEADERS), "--", *flags]
    if source.startswith("include/"):
        flags = ["-x", "c++", "-std=c++20", "-Iinclude", "-isystem", f"{BUILD}/include"]
        flags += ["-idirafter", ".toolchain/tools/include"]
        return [*command, "--header-filter=include/(vulcu|vuda)/", "--", *flags]
    if path in built:
        return [*command, "-p", str(BUILD)]
    if source.startswith("devicelib/"):
        return [
            *command,
            "--",
            "--no-default-config",
            "-Iinclude/cuda",
            "--target=nvptx64-nvidia-cuda",
            "-std=c++20",
            "-nostdlibinc",
            "-Isrc",
        ]
    # vulcc builds the rest, or a test does; the host pass reads device code too.
    flags = clang_flags_from_vulcc(source, cuda_flags.get(path, []), "--cuda-host-only")
    if source.endswith(".cu"):
        return [*command, LOAD_PLUGIN, "--", *flags]
    flags.append(f"-I{BUILD / Path(source).parent}")  # what the build generates for it
    language = ["-x", "c"] if source.endswith(".c") else ["-x", "c++", "-std=c++20"]
    kept = ("--no-default-config", "--target", "-nostdlibinc", "-stdlib++", "-idirafter", "-isystem", "-I")
    return [*command, "--", *language, "-Qunused-arguments", *(f for f in flags if f.startswith(kept))]


def check_with_clang_tidy(sources: list[str], jobs: int) -> bool:
    database = json.loads((BUILD / "compile_commands.json").read_text())
    built = {os.path.realpath(entry["file"]) for entry in database}
    cuda_flags = recorded_cuda_flags()
    units = [source for source in sources if source.endswith((".cpp", ".c", ".cu")) or source in HEADERS]
    with ThreadPoolExecutor(jobs) as pool:
        return all(list(pool.map(lambda unit: run(tidy_command(unit, built, cuda_flags)), units)))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", help="by default, all of the project")
    parser.add_argument(
        "--format", action="store_true", help="only rewrite the files in the project's format"
    )
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    arguments = parser.parse_args()
    files = arguments.files or project_files()
    sources = [name for name in files if name.endswith((".cpp", ".c", ".h", ".hpp", ".cu", ".cuh"))]
    scripts = [name for name in files if name.endswith(".py")]

    results = []
    if sources:
        results.append(run(["clang-format", *(["-i"] if arguments.format else ["-n", "-Werror"]), *sources]))
    if scripts:
        results.append(run(["ruff", "format", *([] if arguments.format else ["--diff"]), *scripts]))
    if not arguments.format:
        if scripts:
            results.append(run(["ruff", "check", *scripts]))
            results.append(run(["mypy", "--strict", f"--cache-dir={BUILD}/mypy", *scripts]))
        if definitions := [name for name in files if re.fullmatch(r"registry/\w+/\w+\.json", name)]:
            results.append(run(["check-jsonschema", "--schemafile", "registry/schema.json", *definitions]))
        results += [
            check_arrows(sources),
            check_system_calls(sources),
            check_with_clang_tidy(sources, arguments.jobs),
        ]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
