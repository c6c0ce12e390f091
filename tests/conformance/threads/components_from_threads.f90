! Several OpenMP threads follow allocatable and pointer components and draw atomic tickets.
! flags: -fopenmp
program components_from_threads
  use, intrinsic :: iso_fortran_env, only: atomic_int_kind
  use checks, only: check, pass, right_image
  implicit none (type, external)
  integer, parameter :: length = 200
  type :: box_t
    integer, allocatable :: owned(:)
    integer, pointer :: viewed(:)
  end type box_t
  type(box_t) :: box[*]
  integer(atomic_int_kind) :: counter[*], ticket
  integer, allocatable, target :: heap(:)
  integer :: tickets(length), wrong, image, j
  integer :: me, n, right

  me = this_image()
  n = num_images()
  right = right_image()

  heap = [(10*j + me, j = 1, length)]
  box%viewed => heap
  allocate (box%owned(length))
  counter = 0
  wrong = 0
  sync all
  !$omp parallel do num_threads(4) private(image, ticket) reduction(+:wrong)
  do j = 1, length
    image = 1 + mod(j, n)
    call visit(box, image, j, wrong)
    call atomic_fetch_add(counter[right], 1, ticket)
    tickets(j) = ticket
  end do
  !$omp end parallel do
  sync all
  call check(wrong == 0, "gets through a pointer")
  call check(all(box%owned == [(-j, j = 1, length)]), "puts to an allocatable component")
  call check(all([(count(tickets == j - 1), j = 1, length)] == 1), "tickets are unique")
  call pass()

contains

  ! gfortran 15 and 16 keep subscripts where the coarray is declared, so threads need dummies.
  subroutine visit(box, image, j, wrong)
    type(box_t), intent(inout) :: box[*]
    integer, intent(in) :: image, j
    integer, intent(inout) :: wrong
    if (box[image]%viewed(j) /= 10*j + image) wrong = wrong + 1
    box[right]%owned(j) = -j
  end subroutine visit
end program components_from_threads
