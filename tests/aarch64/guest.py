"""Runs commands in an AArch64 guest, whose files are all in its initial RAM disk."""

import re
import shlex
import subprocess

from harness import ROOT, TIME_LIMIT, succeed

TOP = ROOT / "build/aarch64"
UNUSED = re.compile(r"^(boot|lib/modules|usr/share)(/|$)")

INIT = f"""#!/bin/busybox sh
/bin/busybox mkdir -p /proc /sys /dev /tmp /busybox
/bin/busybox --install -s /busybox
export PATH=/usr/bin:/busybox:{TOP}/install/bin HOME=/tmp
mount -t proc none /proc; mount -t sysfs none /sys; mount -t devtmpfs none /dev
exec </dev/null >/dev/console 2>&1
cd /tmp
job() {{
  timeout -s KILL "$1" sh -c "$2" >/out 2>/err
  echo "@@status $?"; cat /out; echo "@@errors"; cat /err; echo "@@end"
  cat /proc/uptime
}}
. /jobs
poweroff -f
"""


def append_to_disk(disk, folder, names):
    with disk.open("ab") as archive:
        succeed(["cpio", "-o", "-H", "newc"], input="\n".join(names), cwd=folder, stdout=archive)


def make_disk(folder, paths, commands, limit=2 * TIME_LIMIT):
    """Has Debian's packages, and `paths` where this machine has them. Each command is a string for
    the shell."""
    disk, root = folder / "disk", TOP / "root"
    names = [str(path.relative_to(root)) for path in root.rglob("*")]
    append_to_disk(disk, root, sorted(name for name in names if not UNUSED.match(name)))
    own = {each for path in paths for each in (*path.parents, path, *path.rglob("*"))}
    append_to_disk(disk, "/", sorted(str(path)[1:] for path in own if path.name))
    (folder / "init").write_text(INIT)
    (folder / "init").chmod(0o755)
    (folder / "jobs").write_text("".join(f"job {limit} {shlex.quote(c)}\n" for c in commands))
    append_to_disk(disk, folder, ["init", "jobs"])
    return disk


def boot(kernel, disk, commands):
    """Maps each of the disk's commands to how it ended."""
    machine = ["-M", "virt", "-cpu", "neoverse-n1", "-smp", 2, "-m", "4G", "-nic", "none"]
    start = ["-kernel", TOP / "kernels" / kernel, "-initrd", disk, "-no-reboot", "-nographic"]
    # QEMU translates code anew for each address that it lands on.
    options = ["-append", "console=ttyAMA0 loglevel=1 panic=-1 norandmaps"]
    limit = 10 * TIME_LIMIT + 10 * len(commands)
    log = TOP / f"console-{kernel}.log"  # to watch meanwhile
    with log.open("w") as output:
        succeed(["qemu-system-aarch64", *machine, *start, *options], timeout=limit, stdout=output)
    console = log.read_text()
    endings = re.findall(r"@@status (\d+)\n(.*?)@@errors\n(.*?)@@end\n", console, re.S)
    assert len(endings) == len(commands), console[-2000:]
    return {
        command: subprocess.CompletedProcess(command, int(status), out, err)
        for command, (status, out, err) in zip(commands, endings, strict=True)
    }
