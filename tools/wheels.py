"""Build wheels for every system, on Linux or macOS: python tools/wheels.py [3.13] [PLATFORM]...

zig has each system's C library. Python's headers come from conda-forge, through micromamba.
Each wheel serves one version of Python, by default this one: the Limited API, which would serve
them all, makes `mines.probabilities` take 40% longer.
"""

import os
import shutil
import subprocess
import sys
import sysconfig
import tomllib
from pathlib import Path

ROOT = Path(__file__).parents[1]
# Whose headers serve each. The 64-bit Unix systems' are alike in all that the modules use.
PLATFORMS = {
    "win_amd64": "win-64",
    "macosx_11_0_arm64": "linux-64",
    "macosx_11_0_x86_64": "linux-64",
    "manylinux_2_17_x86_64": "linux-64",
    "manylinux_2_17_aarch64": "linux-64",
}


def python_for(system, version):
    folder = ROOT / "build" / f"python-{system}-{version}"
    if not any(folder.glob("include/**/Python.h")):
        if not shutil.which("micromamba"):
            sys.exit("Building wheels needs micromamba, to fetch each system's Python.")
        create = ["micromamba", "create", "--yes", "--quiet", "--channel", "conda-forge"]
        subprocess.run(
            [*create, "--platform", system, "-p", folder, f"python={version}"], check=True
        )
    return folder


def main():
    words, version = sys.argv[1:], sysconfig.get_python_version()
    if words and words[0].startswith("3."):
        version = words.pop(0)
    if unknown := set(words).difference(PLATFORMS):
        sys.exit(f"There is no platform {min(unknown)}: choose from {', '.join(PLATFORMS)}.")
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())
    needs = [need.partition(";")[0] for need in project["build-system"]["requires"]]
    subprocess.run([sys.executable, "-m", "pip", "install", "--quiet", *needs], check=True)
    for platform in words or PLATFORMS:
        for stale in ROOT.glob(f"build/{platform}-*/lib*"):  # it may hold files since deleted
            shutil.rmtree(stale)
        target = {
            "RECURLAB_PLATFORM": platform,
            "RECURLAB_PYTHON": str(python_for(PLATFORMS[platform], version)),
            "RECURLAB_VERSION": version.replace(".", ""),
        }
        subprocess.run(
            [sys.executable, "-m", "build", "--wheel", "--no-isolation", ROOT],
            env={**os.environ, **target},
            stdout=subprocess.DEVNULL,
            check=True,
        )
        print(max(ROOT.glob(f"dist/*{platform}.whl"), key=os.path.getmtime).relative_to(ROOT))


if __name__ == "__main__":
    main()
