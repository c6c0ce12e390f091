! Each image gives the square of its number to the next, and image 1 reads what they all got.
program ring
  implicit none (type, external)
  integer :: inbox[*]
  integer :: image, next

  next = mod(this_image(), num_images()) + 1
  inbox[next] = this_image()**2  ! a put
  sync all
  if (this_image() == 1) then
    do image = 1, num_images()
      print "(a, i0, a, i0)", "image ", image, " got ", inbox[image]  ! a get
    end do
  end if
end program ring
