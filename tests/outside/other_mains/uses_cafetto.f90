program uses_cafetto
  use cafetto, only: shares_machine
  use ring, only: pass_round
  implicit none (type, external)

  if (.not. shares_machine(1)) error stop "image 1 is on another machine"
  if (pass_round() < 1) error stop "wrong total"
end program uses_cafetto
