! A deferred-length component grows by assignment on each image alone, and reports its status.
program deferred_length_character
  use checks, only: check, pass, right_image
  implicit none (type, external)
  type :: label_t
    character(:), allocatable :: text
  end type label_t
  type(label_t) :: label[*]
  integer :: me, right

  me = this_image()
  right = right_image()

  call check(.not. allocated(label%text), "allocated at the start")
  label%text = "abc"
  label%text = repeat("x", 5000*me)
  call check(len(label%text) == 5000*me .and. verify(label%text, "x") == 0, "growth")
  label%text = repeat("y", 2 + me)
  sync all
  call check(allocated(label[right]%text), "remote allocation status")
  call check(label%text == repeat("y", 2 + me), "shrinking")
  sync all
  deallocate (label%text)
  sync all
  call check(.not. allocated(label[right]%text), "remote status after DEALLOCATE")
  call pass()
end program deferred_length_character
