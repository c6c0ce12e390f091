program main
  use ring, only: pass_round
  implicit none (type, external)

  if (pass_round() /= num_images()*(num_images() + 1)/2) error stop "wrong total"
end program main
