! A put to one element of a deferred-length array coarray changes that element alone.
program deferred_length_element_put
  use checks, only: check, pass, right_image
  implicit none (type, external)
  character(:), allocatable :: words(:)[:]
  character(4) :: word
  integer :: right

  right = right_image()

  allocate (character(7) :: words(2)[*])
  words(:) = "unknown"
  word = "mnop"
  sync all
  words(2)[right] = word
  sync all
  call check(words(1) == "unknown" .and. words(2) == "mnop", "put")
  call pass()
end program deferred_length_element_put
