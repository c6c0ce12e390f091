! co_min and co_max order character scalars and arrays, and co_broadcast copies a character array.
! images: 2 3 4
program co_min_max_character
  use checks, only: check, pass
  implicit none (type, external)
  character(5), parameter :: words(4) = ["melon", "apple", "quark", "apply"]
  character(5) :: low, high(2), list(3)
  integer :: me, n

  me = this_image()
  n = num_images()

  list = words(me)
  call co_broadcast(list, 2)
  call check(all(list == "apple"), "co_broadcast of a character array")
  low = words(me)
  high = [words(me), words(5 - me)]
  call co_min(low)
  call co_max(high)
  call check(low == "apple", "co_min of a string")
  call check(high(1) == merge("melon", "quark", n == 2) .and. high(2) == "quark", &
             "co_max of strings")
  sync all
  call pass()
end program co_min_max_character
