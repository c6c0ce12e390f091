! Several OpenMP threads get, put and convert at once, each on its own elements.
! flags: -fopenmp
program transfers_from_threads
  use, intrinsic :: iso_fortran_env, only: real64
  use omp_lib, only: omp_get_num_threads
  use checks, only: check, left_image, pass, right_image
  implicit none (type, external)
  integer, parameter :: columns = 200
  integer :: source(16, columns)[*], inbox(16, columns)[*], start(16, columns)
  integer :: threads, wrong, j
  integer :: me, left, right

  me = this_image()
  left = left_image()
  right = right_image()

  start = reshape([(8*j, j = 1, size(start))], shape(start))
  source = start + me
  inbox = 0
  wrong = 0
  threads = 0
  sync all
  !$omp parallel do num_threads(4) reduction(+:wrong) reduction(max:threads)
  do j = 1, columns
    threads = omp_get_num_threads()
    call move_column(source, inbox, j, wrong)
  end do
  !$omp end parallel do
  sync all
  call check(threads > 1, "the loop ran on one thread")
  call check(wrong == 0, "gets")
  call check(all(inbox == source), "puts and copies")
  call pass()

contains

  ! gfortran 15 and 16 keep subscripts where the coarray is declared, so threads need dummies.
  subroutine move_column(source, inbox, j, wrong)
    integer, intent(in) :: source(16, columns)[*]
    integer, intent(inout) :: inbox(16, columns)[*]
    integer, intent(in) :: j
    integer, intent(inout) :: wrong
    real(real64) :: got(8)
    got = source(16:1:-2, j)[right]
    if (any(got /= start(16:1:-2, j) + right)) wrong = wrong + 1
    if (source(3, j)[left] /= start(3, j) + left) wrong = wrong + 1
    inbox(2:16:2, j)[right] = got(8:1:-1)
    got = source(1:15:2, j)[right]
    inbox(1:15:2, j)[right] = got
  end subroutine move_column
end program transfers_from_threads
