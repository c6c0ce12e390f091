"""The tarball, the Debian package and a build from a clone, each in the hands of a plain user."""

import os
import re
import shutil
import tempfile
from pathlib import Path

import pytest
from harness import ROOT, TESTS, succeed
from toolchains import required

NOBODY = 65534
BUILD_TOOLS = "sh git cmake make ninja cc c++ gfortran as ld ar ranlib uname"
COMMON_HEADERS = "algorithm array atomic filesystem functional optional span sstream vector"


class User:
    """Someone without root, at home outside the checkout, with only build tools on PATH."""

    def __init__(self, home):
        self.home = home
        self.path = home / "tools"
        self.path.mkdir()
        for tool in BUILD_TOOLS.split():
            (self.path / tool).symlink_to(required(tool))
        self.identity = {}
        if os.geteuid() == 0:
            self.identity = {"user": NOBODY, "group": NOBODY, "extra_groups": []}
        self.give(home)

    def give(self, path):
        if self.identity:
            succeed(["chown", "-R", "--no-dereference", f"{NOBODY}:{NOBODY}", path])
        return path

    def receive(self, path):
        copy = shutil.copytree if path.is_dir() else shutil.copy
        return self.give(Path(copy(path, self.home / path.name)))

    def do(self, *command, timeout=120, **env):
        home = str(self.home)
        own = {"HOME": home, "TMPDIR": home, "XDG_CACHE_HOME": home, "PATH": str(self.path)}
        options = {"cwd": home, "env": own | env, "timeout": timeout}
        return succeed(command, **options, **self.identity).stdout

    def assert_main_job_runs(self, prefix, names=""):
        source = prefix / "share/doc/cafetto/examples/heat.f90"
        self.do(prefix / f"bin/{names}caf", "-O2", source, "-o", "heat")
        assert f"=> {prefix}/lib/libcafetto.so" in succeed(["ldd", self.home / "heat"]).stdout
        output = self.do(prefix / f"bin/{names}cafrun", "-n", 4, "./heat")
        assert "4 images" in output and "exact solution" in output

    def assert_cmake_finds(self, prefix):
        project = self.receive(TESTS / "outside") / "cmake/cafetto"
        self.do("cmake", "-S", project, "-B", "ring", f"-DCMAKE_PREFIX_PATH={prefix}")
        assert "100% tests passed" in self.do("make", "-C", "ring", "all", "test")


@pytest.fixture
def user():
    # pytest's own temporary folders are closed to other users.
    with tempfile.TemporaryDirectory(prefix="cafetto-user-") as home:
        yield User(Path(home).resolve())


def pack(cafetto, generator, folder, pattern):
    settings = cafetto.prefix.parent / "CPackConfig.cmake"
    if not settings.exists():
        pytest.skip("the installation is not inside its build folder")
    succeed(["cpack", "--config", settings, "-G", generator, "-B", folder])
    (package,) = folder.glob(pattern)
    return package


def files_in(prefix):
    return {str(path.relative_to(prefix)) for path in prefix.rglob("*") if not path.is_dir()}


def assert_complete(cafetto, prefix):
    """A package has the commands and transports of the installation, and nothing for tests."""
    packed = files_in(prefix)
    for pattern in ("bin/*", "lib/cafetto/*.so", "share/man/*/*"):
        installed = {str(p.relative_to(cafetto.prefix)) for p in cafetto.prefix.glob(pattern)}
        assert installed - packed <= {"bin/cafetto-simulate"}
    assert not [name for name in packed if "disturbed" in name or "simulate" in name]


def assert_applications_start(user, prefix):
    for program in prefix.glob("bin/cafetto-*"):
        assert f"=> {prefix}/bin/../lib/libcafetto.so" in succeed(["ldd", program]).stdout
        assert user.do(prefix / "bin/cafrun", "-n", 1, "--transport", "none", program, "--help")


def test_tarball(cafetto, user, tmp_path):
    tarball = user.receive(pack(cafetto, "TGZ", tmp_path, "*.tar.gz"))
    user.do("cmake", "-E", "tar", "xf", tarball)
    prefix = (user.home / tarball.name.removesuffix(".tar.gz")).rename(user.home / "moved here")
    assert_complete(cafetto, prefix)
    assert_applications_start(user, prefix)
    user.assert_main_job_runs(prefix)
    user.assert_cmake_finds(prefix)


def test_debian_package(cafetto, user, tmp_path):
    required("dpkg-shlibdeps")
    package = pack(cafetto, "DEB", tmp_path, "*.deb")
    fields = succeed(["dpkg-deb", "--field", package]).stdout
    assert re.search(r"^Depends: gfortran, .*libc6", fields, re.MULTILINE)
    assert re.search(r"^Conflicts: libcoarrays-dev", fields, re.MULTILINE)
    succeed(["dpkg", "-x", package, user.home / "root"])  # it stays root's, as if installed
    assert_complete(cafetto, user.home / "root/usr")
    user.assert_main_job_runs(user.home / "root/usr")


def quick_build_options(user):
    """No optimization, and the standard headers read only once."""
    header = user.home / "common.hpp"
    header.write_text("".join(f"#include <{name}>\n" for name in COMMON_HEADERS.split()))
    user.do("c++", "-std=gnu++20", "-fPIC", user.give(header))
    return ["-DCMAKE_BUILD_TYPE=None", f"-DCMAKE_CXX_FLAGS=-include {header}"]


def test_least_build_from_a_clone(user):
    """The last commit, where CMake sees no MPI or Python, under names that are Cafetto's alone."""
    if not (ROOT / ".git").exists():
        pytest.skip("this is not a git checkout")
    origin, prefix = user.home / "origin.git", user.home / "prefix"
    succeed(["git", "clone", "--bare", "--depth=1", ROOT.as_uri(), origin])
    user.do("git", "clone", user.give(origin).as_uri(), "source")
    libelf = user.do("cc", "-print-file-name=libelf.so")
    options = [
        f"-DCMAKE_INSTALL_PREFIX={prefix}",
        "-DCMAKE_FIND_USE_CMAKE_SYSTEM_PATH=OFF",
        "-DZLIB_ROOT=/usr",
        f"-DCAFETTO_LIBELF={libelf.strip()}",
        "-DCAFETTO_LIBELF_INCLUDE=/usr/include",
        "-Dnlohmann_json_DIR=/usr/share/cmake/nlohmann_json",
        "-DCAFETTO_BUILD_APPS=OFF",
        "-DCAFETTO_OPENCOARRAYS_NAMES=OFF",
    ]
    user.do("cmake", "-GNinja", "-Ssource", "-Bbuild", *options, *quick_build_options(user))
    user.do("cmake", "--build", "build", "--parallel", 2, "--target", "install", timeout=900)
    for folder in ("source", "build"):
        shutil.rmtree(user.home / folder)

    assert [name for name in files_in(prefix) if "cafetto" not in name.lower()] == []
    assert not list(prefix.glob("lib/cafetto/transport-*"))
    user.assert_main_job_runs(prefix, names="cafetto-")
    user.assert_cmake_finds(prefix)


@pytest.mark.parametrize("tool", ["caf", "cafrun", "cafetto"])
def test_manual_page_has_every_option(cafetto, tool):
    page = cafetto.prefix / f"share/man/man1/{tool}.1"
    shown = succeed([required("groff"), "-man", "-ww", "-Tascii", "-P-cbou", "-rHY=0", page])
    assert shown.stderr == ""
    option = re.compile(r"(?<![\w-])--?[a-z][\w-]*")
    usage = succeed([cafetto.tool(tool), "--help"]).stdout
    assert set(option.findall(usage)) <= set(option.findall(shown.stdout))
