!> Prints the lowest image on each image's node.
program nodes
  use cafetto, only: machine_of
  implicit none (type, external)
  integer :: image
  if (this_image() == 1) print "(a, *(1x, i0))", "nodes", (machine_of(image), image=1, num_images())
end program nodes
