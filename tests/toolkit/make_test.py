"""Makefiles, pkg-config, the name nvcc, and the flags that real build files give it."""

import unittest

from shell import ENTER, TOOLKIT, ShellTest

FLAGS = [
    "-O3", "-O6", "-O 2", "-Xcompiler -Wall", "--compiler-options -fopenmp", "-std=c++11", "-std=c++14", "-std=c++17",
    "-arch=sm_35", "--gpu-architecture=compute_60 --gpu-code=sm_60", "--generate-code arch=compute_80,code=sm_80",
    "--extended-lambda", "-extended-lambda", "--expt-relaxed-constexpr", "-lineinfo", "--generate-line-info", "-G", "-g",
    "-Wno-deprecated-gpu-targets", "--use_fast_math", "-use_fast_math", "-x cu", "--x cu", "-dc", "-fatbin", "-m64", "-w",
    "--default-stream per-thread", "-Xptxas -v", "-Xopencc -LIST:source=on", "-maxrregcount=32", "--threads 2", "-threads 2",
    "-ccbin g++", "-restrict", "--cudart=static", "-shared", "-forward-unknown-to-host-compiler -Wall -fopenmp",
    "-lcublas -lcublasLt -lcufft_static -lculibos -lcurand -lcuda -lcudart -lcudart_static -lnvidia-ml",
]  # fmt: skip


class Builds(ShellTest):
    def test_a_makefile(self) -> None:
        project = self.copy_project()
        self.plant_other_toolkit()
        build = f'{ENTER}cd project; make -s OTHER="$PWD/../other/cuda"; ./by_nvcc; ./by_host'
        self.assertEqual(self.succeed(build), "3\n3\n")
        (project / "step.h").write_text("constexpr int kStep = 5;\n")
        self.assertEqual(self.succeed(build), "5\n5\n")

    def test_pkg_config(self) -> None:
        self.copy_project()
        build = 'c++ -std=c++20 project/native.cpp $("$PKG_CONFIG" --cflags --libs vulcu-kernels)'
        self.assertEqual(self.succeed(f"{ENTER}{build}; ./a.out"), "1 1\n")

    def test_objects_do_not_link_with_another_runtime(self) -> None:
        self.copy_project()
        self.refuse("vulcc -c project/kernel.cu; c++ kernel.o", "NeedsVulcusRuntimeNotNvidias")

    def test_nvtx_and_nvml_need_no_runtime_on_the_command_line(self) -> None:
        (self.folder / "a.c").write_text(
            '#include <nvToolsExt.h>\n#include <nvml.h>\nint main(void) { nvtxMark("a"); return CALL; }\n'
        )
        build = 'cc -std=c99 -Wall -Wextra -pedantic -Werror -I"$CUDA_HOME/include" a.c'
        self.succeed(f"{ENTER}{build} -DCALL=0; ./a.out; {build} '-DCALL=nvmlInit()' -lnvidia-ml; ./a.out")

    def test_the_flags_of_real_build_files(self) -> None:
        for flags in FLAGS:
            with self.subTest(flags):
                self.assertNotIn(
                    "warning", self.succeed(f"vulcc --dryrun {flags} a.cu 2>&1").replace("-warning", "")
                )
        for flag in ("-ptx", "-cubin"):
            self.refuse(f"vulcc {flag} a.cu", f"'{flag}' is not supported")


class Name(ShellTest):
    def test_nvcc_is_off_the_path_until_it_is_asked_for(self) -> None:
        self.assertFalse((TOOLKIT / "bin/nvcc").exists())
        self.assertEqual(self.succeed(f"{ENTER}command -v nvcc"), f"{TOOLKIT.resolve()}/cuda/bin/nvcc\n")

    def test_its_version_says_what_it_is(self) -> None:
        self.assertRegex(
            self.succeed(f"{ENTER}nvcc --version"),
            r"\Anvcc: NVIDIA \(R\) Cuda compiler driver\n.*release 12\.4, V12\.4\.0\n.*vulcc.*is not NVIDIA's",
        )
        self.assertRegex(
            self.succeed("vulcc --version"), r"(?s)\Avulcc \(vulcu\).*nvcc: NVIDIA \(R\) Cuda compiler driver"
        )

    def test_a_second_eval_changes_nothing(self) -> None:
        self.succeed(f"set -u; {ENTER}env >once; {ENTER}env | cmp once")


if __name__ == "__main__":
    unittest.main()
