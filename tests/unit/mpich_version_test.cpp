#include "transport/mpich_version.hpp"

#include <doctest/doctest.h>

TEST_CASE("MPICH's version is read however it is spaced") {
  using cafetto::transport::is_mpich_before;
  CHECK(is_mpich_before(4, 2, "MPICH Version:\t3.4.3\nMPICH Release date:"));
  CHECK(is_mpich_before(4, 2, "MPICH Version:\t4.0.2\n"));
  CHECK(is_mpich_before(4, 2, "MPICH Version:      4.1.3\n"));
  CHECK(is_mpich_before(4, 3, "MPICH Version:      4.2.0rc1\n"));
  CHECK_FALSE(is_mpich_before(4, 2, "MPICH Version:      4.2.3\n"));
  CHECK_FALSE(is_mpich_before(4, 3, "MPICH Version:      4.10\n"));
  CHECK_FALSE(is_mpich_before(4, 3, "MPICH Version:      5.0.2\n"));
  CHECK_FALSE(is_mpich_before(9, 0, "Open MPI v4.1.4, package: Debian OpenMPI"));
}
