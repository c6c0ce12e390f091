! ALLOCATE, DEALLOCATE and the end of a local coarray's scope each synchronize all images.
program implicit_synchronization
  use checks, only: check, pass, right_image
  implicit none (type, external)
  integer, allocatable :: work(:)[:]
  integer :: mail(3)[*], round
  integer :: me, right

  me = this_image()
  right = right_image()

  do round = 1, 50
    mail(1)[right] = round
    allocate (work(round)[*])
    call check(mail(1) == round, "ALLOCATE")
    mail(2)[right] = round
    deallocate (work)
    call check(mail(2) == round, "DEALLOCATE")
    call scoped()
    call check(mail(3) == round, "return from a procedure")
  end do
  call pass()

contains

  subroutine scoped()
    integer, allocatable :: local(:)[:]

    allocate (local(1000)[*], source=me)
    call check(local(1000)[right] == right, "a coarray was freed while in use")
    mail(3)[right] = round
  end subroutine scoped

end program implicit_synchronization
