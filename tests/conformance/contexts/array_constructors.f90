! Coindexed objects and image inquiries in constructors, with and without implied DO.
program array_constructors
  use checks, only: check, left_image, pass, right_image
  implicit none (type, external)
  type :: box_t
    integer, allocatable :: v(:)
  end type box_t
  type(box_t) :: box[*], built
  integer :: triple(3)[*], mark[*]
  character(40) :: name[*]
  character(40), allocatable :: names(:)
  integer, allocatable :: got(:)
  integer :: me, n, right, i, k

  me = this_image()
  n = num_images()
  right = right_image()

  triple = [num_images(), 7*this_image(), -this_image()]
  mark = 11*me
  name = repeat(achar(64 + me), 40)
  box%v = [(10*me + i, i=1, me)]
  sync all
  got = [mark[right], triple(2:)[right]]
  call check(all(got == [11, 7, -1]*right), "plain items")
  k = -1
  got = [(mark[k], k=1, num_images())]
  call check(all(got == [(11*i, i=1, n)]) .and. k == -1, "a loop over images")
  got = [(triple(k)[right], k=3, 1, -1)]
  call check(all(got == [-right, 7*right, n]), "a loop over subscripts")
  got = [(box[k]%v, k=1, n)]
  call check(size(got) == n*(n + 1)/2, "the size of ragged arrays")
  call check(all(got == [((10*k + i, i=1, k), k=1, n)]), "ragged arrays")
  call check(all(got == [((box[k]%v(i), i=1, size(box[k]%v)), k=1, n)]), "nested loops")
  call check(sum([(sum(triple(2:)[k]), k=1, triple(1)[right])]) == 3*n*(n + 1), "sections")
  call check(size([(box[k]%v(9), k=1, 0)]) == 0, "a loop of no trips gets nothing")
  names = [(name[k], k=1, n)]
  call check(names(n) == repeat(achar(64 + n), 40), "strings")
  built = box_t(box[right]%v)
  call check(size(built%v) == right .and. built%v(1) == 10*right + 1, "a structure constructor")
  sync all
  triple(:)[right] = [this_image(), (mark[k], k=1, 1), num_images()]
  sync all
  call check(all(triple == [left_image(), 11, n]), "a put of a constructor")
  call pass()
end program array_constructors
