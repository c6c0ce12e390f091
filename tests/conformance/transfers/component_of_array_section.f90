! One component of every element of a remote array of derived type can be read and written.
program component_of_array_section
  use checks, only: check, pass, right_image
  implicit none (type, external)
  type :: node_t
    integer :: id
    integer :: mass
  end type node_t
  type(node_t) :: nodes(4)[*]
  integer :: got(4), i
  integer :: me, right

  me = this_image()
  right = right_image()

  nodes = [(node_t(i, 100*me + i), i = 1, 4)]
  sync all
  got = nodes(:)[right]%mass
  call check(all(got == 100*right + [1, 2, 3, 4]), "get read the wrong component")
  got = -1
  nodes(:)[right]%mass = got
  sync all
  call check(all(nodes%mass == -1) .and. all(nodes%id == [1, 2, 3, 4]), &
             "put wrote the wrong component")
  sync all
  call pass()
end program component_of_array_section
