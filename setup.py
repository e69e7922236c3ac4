"""Builds the Cython kernels. Everything else about the package is in setup.cfg."""

import os
import shutil
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

CHECK_BOUNDS = os.environ.get("GENSIM_PU_BOUNDSCHECK") == "1"


class BuildKernels(build_ext):
    def finalize_options(self) -> None:
        super().finalize_options()
        self.parallel = self.parallel or True
        self.force = True  # File dates do not tell a checked build from an unchecked one.

    def run(self) -> None:
        super().run()
        # Python started in a clone imports the clone, not the installed package, so it needs
        # the kernels too.
        if not self.inplace:
            self.copy_extensions_to_source()

    def build_extensions(self) -> None:
        # No -march=native (wheels move) and no -ffast-math (it changes the whole process).
        flags = ["-O3", "-g0"]
        if self.compiler.compiler_type == "msvc":
            flags = ["/O2"]
            self.prefer_clang()
        for extension in self.extensions:
            extension.extra_compile_args = flags
        super().build_extensions()

    def prefer_clang(self) -> None:
        """Microsoft's compiler has no vector types. clang-cl has, and takes the same options."""
        if not self.compiler.initialized:
            self.compiler.initialize()
        if self.plat_name == "win-amd64" and (clang := shutil.which("clang-cl")):
            self.compiler.cc = clang


def kernel(source: Path) -> Extension:
    return Extension(
        ".".join(source.with_suffix("").parts),
        [source.as_posix()],
        include_dirs=[source.parent.as_posix()],
        depends=[header.as_posix() for header in source.parent.glob("*.h")],
    )


setup(
    cmdclass={"build_ext": BuildKernels},
    ext_modules=cythonize(
        [kernel(source) for source in sorted(Path("gensim_pu").rglob("*.pyx"))],
        build_dir="build/checked" if CHECK_BOUNDS else "build/unchecked",
        compiler_directives={
            "language_level": 3,
            "boundscheck": CHECK_BOUNDS,
            "initializedcheck": CHECK_BOUNDS,
            "wraparound": False,
            "cdivision": True,
        },
    ),
)
