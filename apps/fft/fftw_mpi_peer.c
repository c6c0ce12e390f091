// The yardstick for cafetto-fft: the same transforms by FFTW's own MPI interface.
//
//   mpiexec -n 2 fftw-mpi-peer NX NY NZ FIELDS ITERATIONS
//
// Like cafetto-fft it leaves the spectrum transposed, which spares FFTW a second all-to-all. It
// times FFTW both in place and out of place, and prints the better time as JSON.

#include <fftw3-mpi.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
  ptrdiff_t nx, ny, nz, fields, iterations;
} Problem;

static void scale(fftw_complex* values, ptrdiff_t count, double factor) {
  for (ptrdiff_t i = 0; i < count; ++i) {
    values[i][0] *= factor;
    values[i][1] *= factor;
  }
}

static double time_transforms(Problem p, bool in_place) {
  ptrdiff_t planes, first_plane, rows, first_row;
  ptrdiff_t room = fftw_mpi_local_size_3d_transposed(p.nz, p.ny, p.nx, MPI_COMM_WORLD, &planes,
                                                     &first_plane, &rows, &first_row);
  room = (room + 3) / 4 * 4;  // Every field keeps the alignment that was planned for.
  fftw_complex* space = fftw_alloc_complex(room * p.fields);
  fftw_complex* spectrum = in_place ? space : fftw_alloc_complex(room * p.fields);
  if (!space || !spectrum) {
    fputs("fftw-mpi-peer: out of memory\n", stderr);
    MPI_Abort(MPI_COMM_WORLD, 1);
    abort();
  }
  const unsigned flags = FFTW_MEASURE | FFTW_DESTROY_INPUT;
  fftw_plan forward = fftw_mpi_plan_dft_3d(p.nz, p.ny, p.nx, space, spectrum, MPI_COMM_WORLD,
                                           FFTW_FORWARD, flags | FFTW_MPI_TRANSPOSED_OUT);
  fftw_plan inverse = fftw_mpi_plan_dft_3d(p.nz, p.ny, p.nx, spectrum, space, MPI_COMM_WORLD,
                                           FFTW_BACKWARD, flags | FFTW_MPI_TRANSPOSED_IN);
  for (ptrdiff_t i = 0; i < room * p.fields; ++i) {
    space[i][0] = (double)(i % 17);
    space[i][1] = (double)(i % 13);
  }

  double start = 0;
  for (ptrdiff_t iteration = 0; iteration <= p.iterations; ++iteration) {
    if (iteration == 1) {  // Iteration 0 warms up.
      MPI_Barrier(MPI_COMM_WORLD);
      start = MPI_Wtime();
    }
    for (ptrdiff_t field = 0; field < p.fields; ++field)
      fftw_mpi_execute_dft(forward, space + field * room, spectrum + field * room);
    for (ptrdiff_t field = 0; field < p.fields; ++field) {
      scale(spectrum + field * room, rows * p.nz * p.nx, 1.0 / (double)(p.nx * p.ny * p.nz));
      fftw_mpi_execute_dft(inverse, spectrum + field * room, space + field * room);
    }
  }
  MPI_Barrier(MPI_COMM_WORLD);
  const double seconds = MPI_Wtime() - start;

  fftw_destroy_plan(forward);
  fftw_destroy_plan(inverse);
  if (!in_place) fftw_free(spectrum);
  fftw_free(space);
  return seconds;
}

static ptrdiff_t positive(const char* word) {
  char* end;
  const long value = strtol(word, &end, 10);
  if (*end || value < 1) {
    fputs("fftw-mpi-peer: the arguments must be positive whole numbers\n", stderr);
    exit(2);
  }
  return value;
}

int main(int argc, char** argv) {
  if (argc != 6) {
    fputs("usage: fftw-mpi-peer NX NY NZ FIELDS ITERATIONS\n", stderr);
    return 2;
  }
  const Problem problem = {positive(argv[1]), positive(argv[2]), positive(argv[3]),
                           positive(argv[4]), positive(argv[5])};
  MPI_Init(&argc, &argv);
  fftw_mpi_init();
  const double in_place = time_transforms(problem, true);
  const double out_of_place = time_transforms(problem, false);
  int rank;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (rank == 0)
    printf("{\"seconds\": %g, \"in_place_seconds\": %g, \"out_of_place_seconds\": %g}\n",
           fmin(in_place, out_of_place), in_place, out_of_place);
  MPI_Finalize();
  return 0;
}
