#define CHOSEN 1
program main
  use holder, only: images_counted
  use marks, only: mark, mark_seen_by_submodule
  implicit none (type, external)
  integer :: images

  interface
    integer function legacy(k)
      implicit none (type, external)
      integer, intent(in) :: k
    end function legacy
  end interface

  mark = 10*this_image()
  images = images_counted()
  images = images_counted()
  if (this_image() == 1) then
    print "(*(i0, :, ' '))", images, mark[CHOSEN], mark_seen_by_submodule(CHOSEN), legacy(CHOSEN)
  end if
end program main
