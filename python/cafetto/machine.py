"""The record of the machine that goes into every result file."""

import datetime
import os
import platform
import re
from dataclasses import asdict, dataclass
from pathlib import Path

from cafetto import installation
from cafetto.document import Field

_CPUS = Path("/sys/devices/system/cpu")


@dataclass(frozen=True)
class Machine:
    host: str
    processor: str
    cores: int  # within the inherited affinity
    threads: int
    memory_bytes: int
    cache_bytes: dict[str, int]  # of one core's data and unified caches: "L1", "L2", ...
    system: str
    compiler: str
    cafetto: str
    date: str
    settings: dict[str, str]  # the CAFETTO_ variables that were set for the runtime

    def to_json(self) -> dict[str, object]:
        return asdict(self)

    @staticmethod
    def from_json(field: Field) -> "Machine":
        return Machine(
            host=field["host"].text(),
            processor=field["processor"].text(),
            cores=field["cores"].integer(1),
            threads=field["threads"].integer(1),
            memory_bytes=field["memory_bytes"].integer(),
            cache_bytes={k: v.integer() for k, v in field["cache_bytes"].members().items()},
            system=field["system"].text(),
            compiler=field["compiler"].text(),
            cafetto=field["cafetto"].text(),
            date=field["date"].text(),
            settings={k: v.text() for k, v in field["settings"].members().items()},
        )


def _read(path: Path) -> str:
    try:
        return path.read_text(errors="replace").strip()
    except OSError:
        return ""


def _caches(cpu: int) -> dict[str, int]:
    sizes = {}
    for cache in sorted(_CPUS.glob(f"cpu{cpu}/cache/index*")):
        size = re.fullmatch(r"(\d+)K", _read(cache / "size"))
        if size and _read(cache / "type") != "Instruction":
            sizes["L" + _read(cache / "level")] = int(size[1]) << 10
    return sizes


def usable_cores() -> set[str]:
    """A name for each core that this process may run on."""
    cpus = os.sched_getaffinity(0)
    return {_read(_CPUS / f"cpu{cpu}/topology/thread_siblings_list") or str(cpu) for cpu in cpus}


def this_machine() -> Machine:
    cpus = os.sched_getaffinity(0)
    model = re.search(r"^model name\s*: (.+)", _read(Path("/proc/cpuinfo")), re.MULTILINE)
    facts = installation.facts()
    return Machine(
        host=platform.node(),
        processor=model[1] if model else platform.machine(),
        cores=len(usable_cores()),
        threads=len(cpus),
        memory_bytes=os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES"),
        cache_bytes=_caches(min(cpus)),
        system=f"{platform.system()} {platform.release()} {platform.machine()}",
        compiler=facts["compiler"],
        cafetto=f"{facts['version']} ({facts['build_type']})",
        date=datetime.datetime.now(datetime.timezone.utc).isoformat(timespec="seconds"),
        settings={
            k: v
            for k, v in sorted(os.environ.items())
            if k.startswith("CAFETTO_") and k != "CAFETTO_PYTHON"
        },
    )
