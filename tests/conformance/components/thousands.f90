! Thousands of components, sized differently on each image, survive being freed and resized.
program thousands
  use checks, only: check, pass, right_image
  implicit none (type, external)
  integer, parameter :: cells = 5000
  type :: cell_t
    integer, allocatable :: v(:)
  end type cell_t
  type(cell_t), allocatable :: mesh(:)[:]
  integer, allocatable :: got(:)
  integer :: round, i
  integer :: me, right

  me = this_image()
  right = right_image()

  allocate (mesh(cells)[*])
  do round = 1, 3
    do i = 1, cells
      if (allocated(mesh(i)%v) .and. mod(i, round) == 0) deallocate (mesh(i)%v)
      if (allocated(mesh(i)%v)) cycle
      allocate (mesh(i)%v(length(i, me, round)))
      mesh(i)%v(:) = 10*i + me
    end do
    sync all
    do i = 1, cells
      call check(all(mesh(i)%v == 10*i + me), "components overlap")
    end do
    do i = round, cells, 97
      got = mesh(i)[right]%v
      call check(size(got) == length(i, right, round), "remote size")
      call check(all(got == 10*i + right), "remote values")
    end do
    sync all
  end do
  deallocate (mesh)
  call pass()

contains

  ! The size given to `cell` in the latest round, up to `latest`, that divides its index.
  integer function length(cell, image, latest)
    integer, intent(in) :: cell, image, latest
    integer :: last

    do last = latest, 2, -1
      if (mod(cell, last) == 0) exit
    end do
    length = 1 + mod(cell*(image + last), 41)
  end function length

end program thousands
