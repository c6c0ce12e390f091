! The two functions of OpenCoarrays' module, for programs that were written for it.
module opencoarrays
  use, intrinsic :: iso_c_binding, only: c_int, c_ptr
  implicit none (type, external)
  private
  public :: get_communicator, team_number

  interface
    ! The Fortran handle of the MPI communicator of the given team, or of the current one.
    integer(c_int) function get_communicator(team) bind(c, name="_gfortran_caf_get_communicator")
      import :: c_int, c_ptr
      implicit none (type, external)
      type(c_ptr), intent(in), optional :: team
    end function get_communicator

    integer(c_int) function team_number(team) bind(c, name="_gfortran_caf_team_number")
      import :: c_int, c_ptr
      implicit none (type, external)
      type(c_ptr), intent(in), optional :: team
    end function team_number
  end interface
end module opencoarrays
