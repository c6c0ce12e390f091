! Initial values of saved coarrays are visible to other images from the first statement.
program static_initialization
  use checks, only: check, pass, right_image
  implicit none (type, external)
  integer :: before
  integer :: table(3)[*] = [4, 5, 6]
  character(5) :: word[*] = "hello"
  integer :: round
  integer :: right

  right = right_image()

  call check(all(table(:)[right] == [4, 5, 6]), "array")
  call check(word[right] == "hello", "string")
  do round = 1, 3
    call count_call(round)
  end do
  call pass()

contains

  subroutine count_call(calls)
    integer, intent(in) :: calls
    integer, save :: counter[*] = 100

    before = counter[right]
    counter[right] = before + 1
    sync all
    call check(counter == 100 + calls, "a saved local coarray keeps its value")
    sync all
  end subroutine count_call

end program static_initialization
