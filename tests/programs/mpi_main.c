// A main program in C that uses MPI in a job of Cafetto's.
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  int images = 1;
  MPI_Init(&argc, &argv);
  MPI_Allreduce(MPI_IN_PLACE, &images, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  MPI_Finalize();
  if (images == 2) puts("PASS");
  return 0;
}
