!> Who talks to whom. Every relation is mutual, and 0 stands for nobody.
module partners
  use, intrinsic :: iso_fortran_env, only: int64
  use world, only: images, me
  implicit none (type, external)
  private
  public :: pair_partner, leads_pair, ring_neighbour, grid_neighbour, sync_partners, distinct

contains

  !> "one" pairs the first image with the last; the others pair i with i + n/2.
  integer function pair_partner(pairs) result(partner)
    character(*), intent(in) :: pairs
    partner = 0
    if (pairs == "one") then
      if (me == 1 .or. me == images) partner = images + 1 - me
    else if (me <= 2*(images/2)) then
      partner = merge(me + images/2, me - images/2, me <= images/2)
    end if
  end function pair_partner

  !> With "crossed", every other pair starts from its far end.
  logical function leads_pair(pairs)
    character(*), intent(in) :: pairs
    leads_pair = me < pair_partner(pairs)
    if (pairs == "crossed" .and. modulo(min(me, pair_partner(pairs)), 2) == 0) then
      leads_pair = .not. leads_pair
    end if
  end function leads_pair

  !> A ring within each node ("intra"), or through the same place on all nodes ("inter").
  integer function ring_neighbour(link, node, direction)
    character(*), intent(in) :: link
    integer, intent(in) :: node, direction
    if (link == "intra") then
      ring_neighbour = (me - 1)/node*node + modulo(me - 1 + direction, node) + 1
    else
      ring_neighbour = modulo(me - 1 + direction*node, images) + 1
    end if
  end function ring_neighbour

  integer function grid_neighbour(grid, axis, distance)
    integer, intent(in) :: grid(3), axis, distance
    integer :: place(3)
    place = modulo((me - 1)/[1, grid(1), grid(1)*grid(2)], grid)
    place(axis) = modulo(place(axis) + distance, grid(axis))
    grid_neighbour = 1 + place(1) + grid(1)*(place(2) + grid(2)*place(3))
  end function grid_neighbour

  !> `reach` is how far the partners lie in each direction of a ring or grid.
  function sync_partners(pattern, grid, reach) result(list)
    character(*), intent(in) :: pattern
    integer, intent(in) :: grid(3), reach
    integer, allocatable :: list(:), order(:)
    integer :: axis, d
    select case (pattern)
    case ("pairwise")
      list = [pair_partner("all")]
    case ("ring")
      list = [(modulo(me - 1 + d, images) + 1, d=-reach, reach)]
    case ("random")
      order = shuffled_images()
      list = [(order(modulo(findloc(order, me, dim=1) - 1 + d, images) + 1), d=-reach, reach)]
    case ("grid")
      list = [((grid_neighbour(grid, axis, d), d=-reach, reach), axis=1, 3)]
    case default
      error stop "unknown pattern of partners"
    end select
    list = distinct(list)
  end function sync_partners

  !> Without repeats, this image and nobody.
  function distinct(list)
    integer, intent(in) :: list(:)
    integer, allocatable :: distinct(:)
    integer :: i
    distinct = pack(list, [(all(list(i) /= [0, me, list(:i - 1)]), i=1, size(list))])
  end function distinct

  !> The same order on all images and under every runtime.
  function shuffled_images() result(order)
    integer :: order(images), i, j
    integer(int64) :: state
    order = [(i, i=1, images)]
    state = 1
    do i = images, 2, -1
      state = modulo(48271*state, 2147483647_int64)
      j = 1 + int(modulo(state, int(i, int64)))
      if (i /= j) order([i, j]) = order([j, i])
    end do
  end function shuffled_images

end module partners
