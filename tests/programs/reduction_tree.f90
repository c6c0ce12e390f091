! CO_REDUCE of values that are too large to gather keeps the images' order, and reports departures.
program reduction_tree
  use, intrinsic :: iso_fortran_env, only: stat_failed_image, stat_stopped_image
  use checks, only: check, pass
  implicit none (type, external)
  character(8) :: words(2000), departure
  integer :: status

  call get_command_argument(1, departure)
  words = achar(iachar("0") + this_image())
  call co_reduce(words, joined)
  call check(all(words == "12345"), "the order")
  words = achar(iachar("0") + this_image())
  call co_reduce(words(::2), joined, result_image=4)
  if (this_image() == 4) call check(all(words(::2) == "12345"), "RESULT_IMAGE=")
  call check(all(len_trim(words(2::2)) == 1), "the elements between")

  if (this_image() == 3 .and. departure == "fail") fail image
  if (this_image() == 3) stop
  call co_reduce(words, joined, stat=status)
  call check(status == merge(stat_failed_image, stat_stopped_image, departure == "fail"), "STAT=")
  call pass()

contains

  pure character(8) function joined(left, right)
    character(8), intent(in) :: left, right

    joined = trim(left)//right
  end function joined

end program reduction_tree
