! A module's coarrays, types and ISO_FORTRAN_ENV's names keep their meaning under other names.
module origin
  use, intrinsic :: iso_fortran_env, only: bell_t => event_type, dead => stat_failed_image
  implicit none (type, external)
  private
  public :: bell_t, dead, field, grid, holder_t

  integer, parameter :: width = 2
  type :: holder_t
    integer, allocatable :: cells(:)[:]
  end type holder_t
  integer :: grid(3)[width, 0:*]
  integer, allocatable :: field(:)[:]
end module origin

module relay
  use origin, only: bell_t, box_t => holder_t, dead, field, mesh => grid
  implicit none (type, external)
  private
  public :: bell, box, dead, field, mesh

  type(bell_t) :: bell[*]
  type(box_t) :: box
end module relay

program renamed_and_reexported
  use checks, only: check, left_image, pass, right_image
  use origin, only: same => grid
  use relay, only: bell, box, dead, grid => field, net => mesh
  implicit none (type, external)
  integer :: me, right, width

  me = this_image()
  right = right_image()
  width = 99

  allocate (grid(2)[5:*], box%cells(2)[*])
  net = me*[1, 2, 3]
  grid(:) = -me
  box%cells(:) = 10*me
  sync all
  call check(net(2)[modulo(right - 1, 2) + 1, (right - 1)/2] == 2*right, "renamed twice")
  call check(all(this_image(same) == this_image(net)), "two names for one coarray")
  call check(ucobound(net, 1) == 2 .and. width == 99, "a cobound that is a private constant")
  call check(grid(1)[right + 4] == -right, "a name that another coarray had")
  call check(box%cells(2)[right] == 10*right, "a type that is not in scope")
  call check(image_status(right) /= dead, "a renamed constant")
  call shadowed()
  sync all
  grid(2)[right + 4] = me
  event post (bell[right])
  event wait (bell)
  call check(grid(2) == left_image(), "an event of a renamed type")
  call pass()

contains

  subroutine shadowed()
    integer :: net(2)

    net = [1, 2]
    block
      use relay, only: net => field

      call check(net(net_index())[right + 4] == -right, "USE in a BLOCK")
    end block
    call check(sum(net) == 3, "a local variable that hides a coarray")
  end subroutine shadowed

  integer function net_index()
    net_index = net(1)/me
  end function net_index

end program renamed_and_reexported
