program cobounds
  integer :: no_star[2]          ! error: with * as the last upper cobound
  integer :: two_stars[*, *]     ! error: with * as the last upper cobound
  integer :: mixed[:, *]         ! error: must be all colons
  integer :: strided[1:4:2, *]   ! error: must be all colons
  integer :: empty[]             ! error: the codimensions of empty are missing
  integer :: twice[*]
  codimension twice[*]           ! error: declared twice
end program
