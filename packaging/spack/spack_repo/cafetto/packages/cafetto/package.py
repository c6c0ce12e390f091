from pathlib import Path

from spack.package import conflicts, depends_on, license, requires, variant, version
from spack_repo.builtin.build_systems.cmake import CMakePackage

CHECKOUT = Path(__file__).resolve().parents[6]


class Cafetto(CMakePackage):  # type: ignore[misc]
    """A Coarray Fortran translator, runtime and toolkit."""

    git = CHECKOUT.as_uri()

    license("BSD-3-Clause")

    version("main", branch="main")

    variant("mpi", default=True, description="Let jobs span machines")
    variant("ucx", default=True, when="+mpi", description="Add the transport for UCX")
    variant("apps", default=True, description="Build the applications and the grid library")
    variant("fftw", default=False, when="+apps", description="Build cafetto-fft, under the GPL")
    variant("python", default=True, description="Add what bench, model, study and report need")

    requires("platform=linux")
    requires("%c,cxx,fortran=gcc")
    conflicts("%gcc@:11,17:")
    conflicts("^opencoarrays", msg="both install caf and cafrun")

    depends_on("c", type="build")
    depends_on("cxx", type="build")
    depends_on("fortran", type="build")
    depends_on("cmake@3.20:", type="build")
    depends_on("pkgconfig", type="build")
    depends_on("nlohmann-json@3.10:", type="build")
    depends_on("elfutils")
    depends_on("zlib-api")
    depends_on("mpi@3:", when="+mpi")
    depends_on("ucx@1.11:+thread_multiple", when="+ucx")
    depends_on("fftw@3", when="+fftw")
    depends_on("python@3.10:", when="+python", type="run")
    depends_on("py-numpy", when="+python", type="run")
    depends_on("py-matplotlib", when="+python", type="run")

    def cmake_args(self) -> list[str]:
        mpicc = self.spec["mpi"].mpicc if self.spec.satisfies("+mpi") else ""
        without_fftw = [] if self.spec.satisfies("+fftw") else [self.define("FFTW_LIBRARY", False)]
        return [
            *without_fftw,
            self.define("CAFETTO_MPI_COMPILERS", mpicc),
            self.define("CAFETTO_APPS_NATIVE", False),  # Spack's wrappers name the processor
            self.define("CAFETTO_FORTRAN", self["fortran"].fortran),  # not Spack's wrapper
            self.define_from_variant("CAFETTO_BUILD_APPS", "apps"),
            self.define_from_variant("CAFETTO_GRID_MPI", "mpi"),
        ]
