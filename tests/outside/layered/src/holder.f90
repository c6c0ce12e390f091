! Names no coarray, but frees one at each return.
module holder
  use marks, only: tally
  implicit none (type, external)
  private
  public :: images_counted

contains

  integer function images_counted()
    type(tally) :: local
    images_counted = local%count_images()
  end function images_counted
end module holder
