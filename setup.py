"""Build the Cython modules in ext/. Everything else is declared in pyproject.toml."""

from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

HEADERS = [str(path) for pattern in ("*.h", "*.px[di]") for path in Path("ext").rglob(pattern)]


def extension(module: Path) -> Extension:
    """ext/queens/_join.pyx becomes recurlab.queens._join, with the C in ext/queens/join/."""
    kernel = module.with_name(module.stem.lstrip("_"))
    return Extension(
        f"recurlab.{module.parent.name}.{module.stem}",
        sources=[str(module), *sorted(map(str, kernel.glob("*.c")))],
        include_dirs=["ext", str(kernel)],
        depends=HEADERS,
        # No -march: the kernels mark their own wide functions, and choose among them at run time.
        extra_compile_args=["-O3", "-g0"],
    )


setup(
    ext_modules=cythonize(
        [extension(module) for module in sorted(Path("ext").glob("*/*.pyx"))],
        build_dir="build",
        include_path=["ext"],
        compiler_directives={
            "language_level": 3,
            "boundscheck": False,
            "wraparound": False,
            "cdivision": True,
        },
    )
)
