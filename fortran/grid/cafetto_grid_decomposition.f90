!> Divides a grid of one to three dimensions into one block for each image.
module cafetto_grid_decomposition
  use, intrinsic :: iso_fortran_env, only: real64
  use cafetto_grid_text, only: joined, text
  implicit none (type, external)
  private

  !> The cells lo(1):hi(1), lo(2):hi(2), lo(3):hi(3).
  type, public :: box
    integer :: lo(3) = 1
    integer :: hi(3) = 0
  end type box

  !> Axes beyond `ndims` have one cell and one image. Local cells count from 1 on every image.
  type, public :: grid
    integer :: ndims = 0
    integer :: cells(3) = 1          !< of the whole grid
    integer :: images(3) = 1         !< along each axis; the first axis varies fastest
    logical :: periodic(3) = .false.
    integer :: coords(3) = 0         !< of this image, from 0
    integer :: n(3) = 1              !< cells of this image
    integer :: offset(3) = 0         !< global index = offset + local index
  contains
    procedure :: create
    procedure :: seen_from
    procedure :: neighbour
    procedure :: block_cells
    procedure :: largest_block
    procedure :: split_for_overlap
  end type grid

  !> Each cell of a face across the first axis lies in a cache line of its own.
  real(real64), parameter :: strided_face_cost = 4

contains

  !> `images` fixes the number of images along each axis; where it is 0 or absent, the
  !> decomposition with the cheapest faces is chosen. No block gets fewer than `min_cells` (1)
  !> cells along a divided axis. `error` is allocated, alike on all images, if that is impossible.
  subroutine create(self, cells, error, periodic, images, min_cells)
    class(grid), intent(out) :: self
    integer, intent(in) :: cells(:)
    character(:), allocatable, intent(out) :: error
    logical, intent(in), optional :: periodic(:)
    integer, intent(in), optional :: images(:), min_cells
    integer :: wanted(3), thinnest, ndims

    ndims = size(cells)
    if (ndims < 1 .or. ndims > 3) error stop "grid%create: a grid has 1, 2 or 3 dimensions"
    if (any(cells < 1)) then
      error = "a grid of " // joined(cells, "x") // " cells is empty"
      return
    end if
    self%ndims = ndims
    self%cells(:ndims) = cells
    if (present(periodic)) self%periodic(:ndims) = periodic(:ndims)
    wanted = 1
    wanted(:ndims) = 0
    if (present(images)) wanted(:ndims) = images(:ndims)
    thinnest = 1
    if (present(min_cells)) thinnest = max(1, min_cells)

    self%images = cheapest_images(self, wanted, thinnest)
    if (self%images(1) == 0) then
      error = "cannot divide " // joined(cells, "x") // " cells among " // text(num_images())
      error = error // trim(merge(" image ", " images", num_images() == 1))
      if (any(wanted(:ndims) /= 0)) error = error // " arranged as " // joined(wanted(:ndims), "x")
      if (thinnest > 1) error = error // " in blocks at least " // text(thinnest) // " cells wide"
      return
    end if
    call place(self, this_image())
  end subroutine create

  !> Zeros if nothing fits. Ties go to dividing the later axes, whose faces are contiguous.
  function cheapest_images(self, wanted, thinnest) result(best)
    type(grid), intent(in) :: self
    integer, intent(in) :: wanted(3), thinnest
    integer :: best(3), trial(3), total, along_x, along_y
    real(real64) :: lowest

    best = 0
    lowest = huge(lowest)
    total = num_images()
    do along_x = 1, total
      if (mod(total, along_x) /= 0) cycle
      do along_y = 1, total / along_x
        if (mod(total / along_x, along_y) /= 0) cycle
        trial = [along_x, along_y, total / along_x / along_y]
        if (any(wanted /= 0 .and. wanted /= trial)) cycle
        if (any(trial > 1 .and. self%cells / trial < thinnest)) cycle
        if (face_cost(self, trial) >= lowest) cycle
        lowest = face_cost(self, trial)
        best = trial
      end do
    end do
  end function cheapest_images

  pure real(real64) function face_cost(self, images)
    type(grid), intent(in) :: self
    integer, intent(in) :: images(3)
    real(real64) :: cuts(3)
    cuts = merge(images, images - 1, self%periodic .and. images > 1)
    cuts(1) = cuts(1) * strided_face_cost
    face_cost = sum(cuts / self%cells)
  end function face_cost

  pure subroutine place(self, image)
    type(grid), intent(inout) :: self
    integer, intent(in) :: image
    integer :: axis
    do axis = 1, 3
      self%coords(axis) = mod((image - 1) / product(self%images(:axis - 1)), self%images(axis))
      self%n(axis) = self%block_cells(axis, self%coords(axis))
    end do
    self%offset = self%coords * (self%cells / self%images) &
                  + min(self%coords, mod(self%cells, self%images))
  end subroutine place

  !> The same grid as another image holds it.
  pure type(grid) function seen_from(self, image) result(view)
    class(grid), intent(in) :: self
    integer, intent(in) :: image
    view = self
    call place(view, image)
  end function seen_from

  !> The image that lies `steps` blocks away, such as [-1, 0], or 0 beyond a wall.
  pure integer function neighbour(self, steps) result(image)
    class(grid), intent(in) :: self
    integer, intent(in) :: steps(:)
    integer :: at(3)
    at = self%coords
    at(:size(steps)) = at(:size(steps)) + steps
    where (self%periodic) at = modulo(at, self%images)
    image = 0
    if (any(at < 0 .or. at >= self%images)) return
    image = 1 + at(1) + self%images(1) * (at(2) + self%images(2) * at(3))
  end function neighbour

  !> The width of the blocks at a coordinate, which wraps around. The first get the remainder.
  pure integer function block_cells(self, axis, coordinate)
    class(grid), intent(in) :: self
    integer, intent(in) :: axis, coordinate
    associate (cells => self%cells(axis), images => self%images(axis))
      block_cells = cells / images + merge(1, 0, modulo(coordinate, images) < mod(cells, images))
    end associate
  end function block_cells

  pure function largest_block(self) result(cells)
    class(grid), intent(in) :: self
    integer :: cells(3)
    cells = (self%cells - 1) / self%images + 1
  end function largest_block

  !> Divides this image's cells into those whose stencil of radius `depth` needs no exchanged
  !> halo, and up to six disjoint boxes around them. The interior may be empty.
  pure subroutine split_for_overlap(self, depth, interior, shell)
    class(grid), intent(in) :: self
    integer, intent(in) :: depth
    type(box), intent(out) :: interior
    type(box), allocatable, intent(out) :: shell(:)
    type(box) :: slab
    integer :: axis, side, steps(3)

    interior = box([1, 1, 1], self%n)
    allocate (shell(0))
    do axis = self%ndims, 1, -1
      do side = -1, 1, 2
        steps = 0
        steps(axis) = side
        if (self%neighbour(steps) == 0 .or. any(interior%hi < interior%lo)) cycle
        slab = interior
        if (side < 0) then
          slab%hi(axis) = min(interior%hi(axis), depth)
          interior%lo(axis) = slab%hi(axis) + 1
        else
          slab%lo(axis) = max(interior%lo(axis), self%n(axis) - depth + 1)
          interior%hi(axis) = slab%lo(axis) - 1
        end if
        shell = [shell, slab]
      end do
    end do
  end subroutine split_for_overlap

end module cafetto_grid_decomposition
