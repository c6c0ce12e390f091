program missing_module
  use absent
  integer :: a[*]
  a = a[unknown_image]
  sync team (unknown_team)
  a = b[1]  ! error: b has an image selector but is not a coarray; the module file of absent was not found
end program
