! Types that a procedure or a BLOCK defines are copied and freed whole, whatever their names, and so
! are those whose inner arrays have a higher rank than the outer.
module local_types_cases
  use, intrinsic :: iso_fortran_env, only: team_type
  use checks, only: check, right_image
  implicit none (type, external)
  private
  public :: first_namesake, in_blocks, nested_ranks, private_nest, second_namesake

  type, private :: leaf_t
    integer, allocatable :: values(:)
  end type leaf_t
  type, private :: plane_t
    type(leaf_t) :: leaves(2, 2)
  end type plane_t
  type, private :: stack_t
    type(plane_t) :: planes(2)
  end type stack_t
  type(stack_t), public :: kept[*]

contains

  subroutine first_namesake()
    call work()
  contains
    subroutine work()
      type :: item_t
        integer, allocatable :: values(:)
      end type item_t
      type(item_t) :: item

      item%values = [this_image()]
      call co_broadcast(item, 1)
      call check(all(item%values == [1]), "the first type of that name")
    end subroutine work
  end subroutine first_namesake

  subroutine second_namesake()
    call work()
  contains
    subroutine work()
      type :: item_t
        integer :: padding(30)
        character(:), allocatable :: name
      end type item_t
      type(item_t) :: item

      item%padding = 7
      item%name = repeat("x", this_image())
      call co_broadcast(item, num_images())
      call check(len(item%name) == num_images() .and. all(item%padding == 7), "the second")
    end subroutine work
  end subroutine second_namesake

  subroutine in_blocks()
    block
      use checks, only: right_image
      type :: item_t
        integer, allocatable :: values(:)
      contains
        procedure, nopass :: right_image
      end type item_t
      type(item_t), allocatable :: shared[:]
      type(item_t) :: copy

      allocate (shared[*])
      shared%values = [this_image()]
      sync all
      copy = shared[shared%right_image()]
      sync all
      shared%values(1) = 0
      sync all
      call check(all(copy%values == [right_image()]), "a type of a BLOCK")
    end block
  end subroutine in_blocks

  subroutine nested_ranks()
    type :: cell_t
      integer, allocatable :: values(:)
    end type cell_t
    type :: sheet_t
      type(cell_t) :: cells(3, 2)
    end type sheet_t
    type :: book_t
      type(sheet_t) :: sheets(2)
    end type book_t
    type(book_t), allocatable :: books(:)[:]
    type(book_t) :: copies(3)
    type(team_type) :: all_images
    integer :: i

    form team (1, all_images)
    change team (all_images)
      allocate (books(3)[*])
      do i = 1, 3
        books(i)%sheets(2)%cells(i, 2)%values = [i, this_image()]
      end do
      sync all
      copies = books(:)[right_image()]
    end team
    call check(.not. allocated(books), "END TEAM deallocates")
    do i = 1, 3
      call check(all(copies(i)%sheets(2)%cells(i, 2)%values == [i, right_image()]), "a get")
      call check(.not. allocated(copies(i)%sheets(1)%cells(i, 2)%values), "what was absent")
    end do
    if (this_image() > 1) copies(1)%sheets(1)%cells(1, 1)%values = [0]
    call co_broadcast(copies, 1)
    call check(.not. allocated(copies(1)%sheets(1)%cells(1, 1)%values), "a broadcast deallocates")
    call check(all(copies(3)%sheets(2)%cells(3, 2)%values == [3, min(2, num_images())]), "copies")
  end subroutine nested_ranks

  subroutine private_nest()
    type(stack_t) :: copy

    kept%planes(2)%leaves(1, 2)%values = [this_image()]
    sync all
    copy = kept[right_image()]
    call check(all(copy%planes(2)%leaves(1, 2)%values == [right_image()]), "a private type")
  end subroutine private_nest

end module local_types_cases

program local_types
  use checks, only: pass
  use local_types_cases, only: first_namesake, in_blocks, nested_ranks, private_nest, &
    second_namesake
  implicit none (type, external)

  call in_blocks()
  call first_namesake()
  call second_namesake()
  call nested_ranks()
  call private_nest()
  sync all
  call pass()
end program local_types
