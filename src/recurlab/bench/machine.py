"""What a timing depends on. Nothing here names a host or a user."""

import platform
import re
import subprocess
import sys
from collections.abc import Mapping
from importlib import metadata
from pathlib import Path

from recurlab import __version__
from recurlab.host.cores import usable_cores
from recurlab.host.libraries import is_installed
from recurlab.queens.engine import instructions

_OUR_OWN = {"recurlab", "cloudpickle", "psutil"}  # every solver's process has these


def describe_machine() -> dict[str, str]:
    return {
        "cpu": _cpu(),
        "cores": str(usable_cores()),
        "instruction_set": instructions.instruction_set(),
        "available_sets": ", ".join(instructions.AVAILABLE),
        "system": f"{platform.system()} {platform.machine()}",
        "compiler": instructions.COMPILER,
        "python": platform.python_version(),
        "recurlab": __version__,
        "numpy": metadata.version("numpy"),
        "numba": metadata.version("numba"),
    }


def versions_of(modules: Mapping[str, str]) -> dict[str, str]:
    """Of the installed packages that those modules are in. Each is given by its name and file."""
    names = {name.partition(".")[0] for name, file in modules.items() if is_installed(file)}
    names = {name for name in names - _OUR_OWN if not name.startswith("_")}
    packages = metadata.packages_distributions() if names else {}
    found = {package for name in names for package in packages.get(name, ())}
    return {package: metadata.version(package) for package in sorted(found)}


def project_commit() -> str:
    """Of the folder that we are in. A + says that some files have changed since."""
    asked = "git --no-optional-locks status --porcelain=v2 --branch --untracked-files=no"
    try:
        said = subprocess.run(asked.split(), capture_output=True, timeout=10).stdout
    except (OSError, subprocess.TimeoutExpired):
        return ""
    commit = re.search(rb"^# branch.oid ([0-9a-f]{12})", said, re.MULTILINE)
    has_changed = any(not line.startswith(b"#") for line in said.splitlines())
    return commit[1].decode() + "+" * has_changed if commit else ""


def _cpu() -> str:
    if sys.platform == "darwin":
        asked = ["/usr/sbin/sysctl", "-n", "machdep.cpu.brand_string"]
        return subprocess.run(asked, capture_output=True, text=True).stdout.strip() or "unknown"
    if sys.platform == "win32":
        import winreg

        first = r"HARDWARE\DESCRIPTION\System\CentralProcessor\0"
        with winreg.OpenKey(winreg.HKEY_LOCAL_MACHINE, first) as key:
            return str(winreg.QueryValueEx(key, "ProcessorNameString")[0]).strip()
    listing = Path("/proc/cpuinfo")
    text = listing.read_text() if listing.exists() else ""
    facts = dict(re.findall(r"^(model name|cpu family|model)\s*: (.+)$", text, re.MULTILINE))
    if len(facts) < 3:
        return platform.processor() or platform.machine()
    return "{model name} (family {cpu family}, model {model})".format(**facts)
