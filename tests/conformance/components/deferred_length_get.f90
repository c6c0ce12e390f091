! A deferred-length component is read from another image with the length that it has there.
program deferred_length_get
  use checks, only: check, pass, right_image
  implicit none (type, external)
  type :: label_t
    character(:), allocatable :: text
  end type label_t
  type(label_t) :: label[*]
  character(12) :: got
  integer :: me, right

  me = this_image()
  right = right_image()

  label%text = repeat("x", 10)
  label%text = repeat("y", 2 + me)
  sync all
  got = label[right]%text
  call check(got == repeat("y", 2 + right), "remote value")
  sync all
  call pass()
end program deferred_length_get
