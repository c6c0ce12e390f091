!> Parallel VTK output: each image writes its block as a .vti file, and a .pvti file lists them.
module cafetto_grid_vtk
  use, intrinsic :: iso_fortran_env, only: int8, int32, int64, real64
  use cafetto_grid_decomposition, only: grid
  use cafetto_grid_files, only: make_directory, output_file, share_error
  use cafetto_grid_text, only: joined, text
  implicit none (type, external)
  private

  type :: named_array
    character(:), allocatable :: name
    logical :: on_points
    real(real64), allocatable :: values(:, :, :, :)  !< (component, i, j, k)
  end type named_array

  !> One moment of a simulation: create, add the fields, write.
  type, public :: vtk_snapshot
    private
    type(grid) :: mesh
    real(real64) :: spacing(3) = 1, origin(3) = 0, time = 0
    type(named_array), allocatable :: arrays(:)
  contains
    procedure :: create
    procedure :: add_scalar
    procedure :: add_vector
    procedure :: write => write_snapshot
  end type vtk_snapshot

  character, parameter :: newline = new_line("a")

contains

  !> `origin` is the lower corner of the whole grid's first cell.
  subroutine create(self, mesh, spacing, origin, time)
    class(vtk_snapshot), intent(out) :: self
    type(grid), intent(in) :: mesh
    real(real64), intent(in), optional :: spacing(:), origin(:), time
    self%mesh = mesh
    if (present(spacing)) self%spacing(:size(spacing)) = spacing
    if (present(origin)) self%origin(:size(origin)) = origin
    if (present(time)) self%time = time
    allocate (self%arrays(0))
  end subroutine create

  !> `values` has no halo. It has n values along each axis for cells, or n + 1 for their corners.
  subroutine add_scalar(self, name, values)
    class(vtk_snapshot), intent(inout) :: self
    character(*), intent(in) :: name
    real(real64), intent(in) :: values(:, :, :)
    call append(self, name, 1, shape(values))
    self%arrays(size(self%arrays))%values(1, :, :, :) = values
  end subroutine add_scalar

  !> `values` is (i, j, k, component). Fewer than three components are filled up with zeros.
  subroutine add_vector(self, name, values)
    class(vtk_snapshot), intent(inout) :: self
    character(*), intent(in) :: name
    real(real64), intent(in) :: values(:, :, :, :)
    integer :: c
    call append(self, name, max(3, size(values, 4)), [(size(values, c), c = 1, 3)])
    do c = 1, size(values, 4)
      self%arrays(size(self%arrays))%values(c, :, :, :) = values(:, :, :, c)
    end do
  end subroutine add_vector

  subroutine append(self, name, components, extent)
    type(vtk_snapshot), intent(inout) :: self
    character(*), intent(in) :: name
    integer, intent(in) :: components, extent(3)
    type(named_array), allocatable :: grown(:)
    integer :: a, points(3)

    if (.not. allocated(self%arrays)) error stop "vtk_snapshot: add before create"
    if (scan(name, '<>&"') > 0) error stop "vtk_snapshot: a name contains XML markup"
    points = self%mesh%n
    points(:self%mesh%ndims) = points(:self%mesh%ndims) + 1
    if (any(extent /= self%mesh%n) .and. any(extent /= points)) then
      error stop "vtk_snapshot: an array has the shape neither of the cells nor of their corners"
    end if
    allocate (grown(size(self%arrays) + 1))
    do a = 1, size(self%arrays)
      call move_alloc(self%arrays(a)%name, grown(a)%name)
      call move_alloc(self%arrays(a)%values, grown(a)%values)
      grown(a)%on_points = self%arrays(a)%on_points
    end do
    a = size(grown)
    grown(a)%name = name
    grown(a)%on_points = all(extent == points)
    allocate (grown(a)%values(components, extent(1), extent(2), extent(3)), source=0.0_real64)
    call move_alloc(grown, self%arrays)
  end subroutine append

  !> Collective. Writes DIRECTORY/NAME_STEP.pvti once all its pieces are complete. `error` is
  !> allocated on all images or on none.
  subroutine write_snapshot(self, directory, name, step, error)
    class(vtk_snapshot), intent(in) :: self
    character(*), intent(in) :: directory, name
    integer, intent(in) :: step
    character(:), allocatable, intent(out) :: error
    character(len(name) + 12) :: stem

    write (stem, "(a, '_', i0.6)") name, step
    call make_directory(directory, error)
    if (.not. allocated(error)) then
      call write_piece(self, directory // "/" // piece_name(trim(stem), this_image()), error)
    end if
    call share_error(error)
    if (allocated(error)) return
    if (this_image() == 1) call write_index(self, directory, trim(stem), error)
    call share_error(error)
  end subroutine write_snapshot

  subroutine write_piece(self, path, error)
    type(vtk_snapshot), intent(in) :: self
    character(*), intent(in) :: path
    character(:), allocatable, intent(out) :: error
    character(:), allocatable :: extent, head
    type(output_file) :: file
    integer :: a

    extent = extent_text(self%mesh%offset, self%mesh%n, self%mesh%ndims)
    head = heading(self, "ImageData", extent) // '<Piece Extent="' // extent // '">' // newline &
           // declarations(self, "") // "</Piece>" // newline // "</ImageData>" // newline &
           // '<AppendedData encoding="raw">_'
    call file%create(path, error)
    if (allocated(error)) return
    call file%write(head)
    do a = 1, size(self%arrays)
      call file%write(bytes(self%arrays(a)))
      call file%write(self%arrays(a)%values)
    end do
    call file%write(newline // "</AppendedData></VTKFile>" // newline)
    call file%commit(error)
  end subroutine write_piece

  subroutine write_index(self, directory, stem, error)
    type(vtk_snapshot), intent(in) :: self
    character(*), intent(in) :: directory, stem
    character(:), allocatable, intent(out) :: error
    character(:), allocatable :: xml
    type(grid) :: theirs
    type(output_file) :: file
    integer :: image

    xml = heading(self, "PImageData", extent_text([0, 0, 0], self%mesh%cells, self%mesh%ndims)) &
          // declarations(self, "P")
    do image = 1, num_images()
      theirs = self%mesh%seen_from(image)
      xml = xml // '<Piece Extent="' // extent_text(theirs%offset, theirs%n, theirs%ndims) &
            // '" Source="' // piece_name(stem, image) // '"/>' // newline
    end do
    call file%create(directory // "/" // stem // ".pvti", error)
    if (allocated(error)) return
    call file%write(xml // "</PImageData></VTKFile>" // newline)
    call file%commit(error)
  end subroutine write_index

  function heading(self, kind, extent) result(xml)
    type(vtk_snapshot), intent(in) :: self
    character(*), intent(in) :: kind, extent
    character(:), allocatable :: xml
    logical, parameter :: little_endian = transfer(1_int32, 0_int8) == 1
    xml = '<?xml version="1.0"?>' // newline // '<VTKFile type="' // kind // '" version="1.0" ' &
          // 'byte_order="' // trim(merge("LittleEndian", "BigEndian   ", little_endian)) &
          // '" header_type="UInt64">' // newline // "<" // kind // ' WholeExtent="' // extent &
          // '" Origin="' // triple(self%origin) // '" Spacing="' // triple(self%spacing) // '">' &
          // newline // '<FieldData><DataArray type="Float64" Name="TimeValue" ' &
          // 'NumberOfTuples="1" format="ascii">' // text(self%time) &
          // "</DataArray></FieldData>" // newline
  end function heading

  !> The prefix is "P" in the index, which declares the arrays without saying where they are.
  function declarations(self, prefix) result(xml)
    type(vtk_snapshot), intent(in) :: self
    character(*), intent(in) :: prefix
    character(:), allocatable :: xml, points, cells, line
    integer(int64) :: offset
    integer :: a

    points = ""
    cells = ""
    offset = 0
    do a = 1, size(self%arrays)
      line = "<" // prefix // 'DataArray type="Float64" Name="' // self%arrays(a)%name &
             // '" NumberOfComponents="' // text(size(self%arrays(a)%values, 1)) // '"'
      if (prefix == "") line = line // ' format="appended" offset="' // text(offset) // '"'
      if (self%arrays(a)%on_points) then
        points = points // line // "/>" // newline
      else
        cells = cells // line // "/>" // newline
      end if
      offset = offset + storage_size(offset) / 8 + bytes(self%arrays(a))
    end do
    xml = element(prefix // "PointData", points) // element(prefix // "CellData", cells)
  end function declarations

  pure function element(tag, content) result(xml)
    character(*), intent(in) :: tag, content
    character(:), allocatable :: xml
    xml = "<" // tag // ">" // newline // content // "</" // tag // ">" // newline
  end function element

  pure integer(int64) function bytes(array)
    type(named_array), intent(in) :: array
    bytes = size(array%values, kind=int64) * (storage_size(array%values) / 8)
  end function bytes

  pure function extent_text(offset, cells, ndims) result(string)
    integer, intent(in) :: offset(3), cells(3), ndims
    character(:), allocatable :: string
    integer :: axis
    string = joined([(offset(axis), offset(axis) + merge(cells(axis), 0, axis <= ndims), &
                      axis = 1, 3)], " ")
  end function extent_text

  pure function triple(values) result(string)
    real(real64), intent(in) :: values(3)
    character(:), allocatable :: string
    string = text(values(1)) // " " // text(values(2)) // " " // text(values(3))
  end function triple

  pure function piece_name(stem, image) result(name)
    character(*), intent(in) :: stem
    integer, intent(in) :: image
    character(:), allocatable :: name
    name = stem // "_" // text(image) // ".vti"
  end function piece_name

end module cafetto_grid_vtk
