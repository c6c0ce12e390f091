! Threads may use private subscripts directly in a parallel region.
! images: 1
! flags: -fopenmp
program subscripts_in_parallel_region
  use checks, only: check, pass
  implicit none (type, external)
  integer, save :: a(0:99)[*]
  integer :: i, k, wrong

  a = [(i, i=0, 99)]
  wrong = 0
  !$omp parallel do num_threads(4) private(k) reduction(+:wrong)
  do i = 1, 10000000
    k = modulo(i, 100)
    if (a(k)[1] /= k) wrong = wrong + 1
  end do
  !$omp end parallel do
  call check(wrong == 0, "the values")
  call pass()
end program subscripts_in_parallel_region
