"""A user's shell, in a folder of its own."""

import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
TOOLKIT = Path(os.environ["TOOLKIT"])
ENTER = 'eval "$(vulcu env)"; '


class ShellTest(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory(prefix="vulcu-test-")
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.variables = os.environ | {"PATH": f"{TOOLKIT}/bin:{os.environ['PATH']}"}

    def attempt(self, script: str, **variables: str) -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            ["bash", "-e", "-c", script],
            cwd=self.folder,
            env=self.variables | variables,
            capture_output=True,
            text=True,
            errors="replace",
            check=False,
        )

    def succeed(self, script: str, **variables: str) -> str:
        result = self.attempt(script, **variables)
        self.assertEqual(result.returncode, 0, result.stdout + result.stderr)
        return result.stdout

    def refuse(self, script: str, message: str, **variables: str) -> None:
        result = self.attempt(script, **variables)
        self.assertNotEqual(result.returncode, 0, result.stdout)
        self.assertRegex(result.stdout + result.stderr, message)

    def copy_project(self) -> Path:
        return Path(shutil.copytree(HERE / "project", self.folder / "project"))

    def plant_other_toolkit(self) -> None:
        """First in every search path: a toolkit of which each file fails whatever uses it."""
        other = self.folder / "other/cuda"
        files = {"bin/nvcc": "#!/bin/sh\nexit 1\n", "nvvm/libdevice/empty": ""}
        files |= {
            f"include/{name}": "#error other toolkit\n"
            for name in ("cuda_runtime.h", "device_functions.h", "nvml.h")
        }
        for name in (
            "cudart",
            "cudart_static",
            "cudadevrt",
            "cublas",
            "cufft",
            "curand",
            "nvidia-ml",
            "cuda",
        ):
            files |= {f"lib/lib{name}.{kind}": "other toolkit" for kind in ("a", "so")}
        for name, text in files.items():
            (other / name).parent.mkdir(parents=True, exist_ok=True)
            (other / name).write_text(text)
        (other / "bin/nvcc").chmod(0o755)
        (other / "lib64").symlink_to("lib")
        self.variables |= dict.fromkeys(
            ("CUDA_HOME", "CUDA_PATH", "CUDAToolkit_ROOT", "CMAKE_PREFIX_PATH"), str(other)
        )
        self.variables |= {
            "PATH": f"{other}/bin:{self.variables['PATH']}",
            "LIBRARY_PATH": f"{other}/lib",
            "CUDACXX": f"{other}/bin/nvcc",
        }
