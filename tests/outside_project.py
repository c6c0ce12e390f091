"""A copy of one of the projects in outside/, and the ways in which users build it."""

import os
import re
import shlex
import shutil

from harness import TESTS, run, succeed
from toolchains import TOOLCHAINS, required, using_compiler

RESULT = "4 images, total 10\n"


def compiler(name):
    return using_compiler(name)["CAFETTO_FC"]


def fpm():
    return shutil.which(TOOLCHAINS / "fpm/bin/fpm") or required("fpm")


class Project:
    """In the shell of a user who has put Cafetto on the search paths."""

    def __init__(self, cafetto, folder, source=TESTS / "outside"):
        self.cafetto = cafetto
        self.folder = shutil.copytree(source, folder / "project")
        self.lib = cafetto.prefix / "lib"
        self.env = {
            "PATH": f"{cafetto.prefix}/bin:{os.environ['PATH']}",
            "PKG_CONFIG_PATH": f"{self.lib}/pkgconfig",
        }

    def do(self, *command, **env):
        return succeed(command, cwd=self.folder, env=self.env | env).stdout

    def configure(self, name, *options, **env):
        command = ["cmake", "-G", "Ninja", "-S", f"cmake/{name}", "-B", "build", *options]
        return run(command, cwd=self.folder, env=self.env | env)

    def cmake(self, name, *options, **env):
        done = self.configure(name, *options, **env)
        assert done.returncode == 0 and "CMake" not in done.stderr, done.stderr
        self.do("cmake", "--build", "build", **env)

    def pkg_config(self, *arguments):
        return shlex.split(self.do(required("pkg-config"), *arguments))

    def assert_runs(self, program, runtime="libcafetto.so"):
        # An OpenCoarrays on this machine would give the same result.
        libraries = self.do("ldd", program)
        ours = re.findall(rf"=> {re.escape(str(self.lib))}\S*/(libcafetto\S*)", libraries)
        assert ours[0] == "libcafetto.so.1" and len(ours) <= 2
        assert ours[-1].startswith(runtime)
        assert "libcaf_" not in libraries
        assert self.do("cafrun", "-n", 4, program) == RESULT
