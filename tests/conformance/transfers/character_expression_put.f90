! The result of TRIM or of a concatenation is put with its own length, then padded.
program character_expression_put
  use checks, only: check, left_image, pass, right_image
  implicit none (type, external)
  character(8) :: text(2)[*], word
  integer :: me, left, right

  me = this_image()
  left = left_image()
  right = right_image()

  text = "????????"
  word = repeat("a", me)
  sync all
  text(1)[right] = trim(word)
  text(2)[right] = word(1:me) // "x"
  sync all
  call check(text(1) == repeat("a", left), "trimmed string")
  call check(text(2) == repeat("a", left) // "x", "concatenation")
  call pass()
end program character_expression_put
