// Usage: mpirun ... stencil WIDTH HEIGHT WARM_UP_STEPS TIMED_STEPS
// Does what PlainTask does. Rank 0 prints the fields of a Report.
#define OMPI_SKIP_MPICXX
#include <mpi.h>
#include <sys/resource.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <vector>

static void relax_row(double* __restrict row, const double* above, const double* old, const double* below, long width) {
  for (long x = 1; x < width - 1; x++) {
    row[x] = (above[x] + below[x] + old[x - 1] + old[x + 1]) * 0.25;
  }
}

static void run(std::vector<double>& strip, long width, long steps, int rank, int size) {
  const int previous = (rank + size - 1) % size, next = (rank + 1) % size;
  const long rows = strip.size() / width;
  std::vector<double> halo_above(width), halo_below(width), old_rows(2 * width);
  for (long step = 0; step < steps; step++) {
    MPI_Sendrecv(strip.data(), width, MPI_DOUBLE, previous, 0, halo_below.data(), width, MPI_DOUBLE, next, 0,
                 MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Sendrecv(&strip[(rows - 1) * width], width, MPI_DOUBLE, next, 0, halo_above.data(), width, MPI_DOUBLE,
                 previous, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    const double* above = halo_above.data();
    for (long y = 0; y < rows; y++) {
      double* row = &strip[y * width];
      double* old = &old_rows[y % 2 * width];
      std::memcpy(old, row, width * sizeof(double));
      relax_row(row, above, old, y == rows - 1 ? halo_below.data() : row + width, width);
      above = old;
    }
  }
  MPI_Barrier(MPI_COMM_WORLD);
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank, size;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  const long width = std::atol(argv[1]);
  std::vector<double> strip(std::atol(argv[2]) / size * width);
  const unsigned long first_cell = rank * strip.size();
  for (unsigned long i = 0; i < strip.size(); i++) {
    strip[i] = 1 + (first_cell + i) % 1009;
  }

  run(strip, width, std::atol(argv[3]), rank, size);
  const double start = MPI_Wtime();
  run(strip, width, std::atol(argv[4]), rank, size);
  const long nanos = (MPI_Wtime() - start) * 1e9;

  unsigned long checksum = 0;
  for (unsigned long i = 0; i < strip.size(); i++) {
    unsigned long bits;
    std::memcpy(&bits, &strip[i], sizeof bits);
    checksum += bits * (2 * (first_cell + i) + 1);
  }
  rusage usage;
  getrusage(RUSAGE_SELF, &usage);
  long largest[] = {nanos, usage.ru_maxrss << 10};
  MPI_Allreduce(MPI_IN_PLACE, &checksum, 1, MPI_UNSIGNED_LONG, MPI_SUM, MPI_COMM_WORLD);
  MPI_Allreduce(MPI_IN_PLACE, largest, 2, MPI_LONG, MPI_MAX, MPI_COMM_WORLD);
  if (rank == 0) {
    std::printf("%ld %ld %ld 0\n", static_cast<long>(checksum), largest[0], largest[1]);
  }
  MPI_Finalize();
}
