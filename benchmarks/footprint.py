"""The time and memory of one whole command, workers included (Linux and macOS)."""

import compileall
import os
import subprocess
import sys
import time
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class Footprint:
    wall: float
    cpu: float
    mebibytes: float  # the peak of the largest single process

    def __str__(self) -> str:
        return f"{self.wall:.1f} | {self.cpu:.1f} | {self.mebibytes:.0f}"


COLUMNS = "wall s | CPU s | peak MiB"


@cache
def compile_packages(root: Path = Path(__file__).parent.parent) -> None:
    """As pip does on installing, and did for the baseline. An editable install may lack this."""
    for package in ("verify", "theorems"):
        compileall.compile_dir(root / package, quiet=1)


def wait_for(process: subprocess.Popen[Any], started: float) -> Footprint:
    _, status, usage = os.wait4(process.pid, 0)
    wall = time.perf_counter() - started
    process.returncode = os.waitstatus_to_exitcode(status)
    unit = 2**20 if sys.platform == "darwin" else 2**10
    return Footprint(wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / unit)


def measure(*arguments: str | Path, folder: Path) -> Footprint:
    """Run Python with these arguments in `folder`. A run that fails measures nothing."""
    compile_packages()
    log = folder / "output.log"
    started = time.perf_counter()
    with log.open("wb") as output:
        process = subprocess.Popen(
            [sys.executable, *arguments], cwd=folder, stdout=output, stderr=output
        )
        cost = wait_for(process, started)
    if process.returncode:
        sys.exit(f"{log.read_text(errors='replace')[-3000:]}\nexit code {process.returncode}")
    return cost
