! Cafetto's extensions to coarray Fortran; docs/extensions.md describes them.
! The module holds only interfaces, so it needs no object code and any compiler can build it.
module cafetto
  use, intrinsic :: iso_c_binding, only: c_bool, c_int, c_int64_t, c_intptr_t
  implicit none (type, external)
  private
  public :: sync_notify, sync_wait
  public :: notify_type, notify, put_with_notify, notify_wait
  public :: put_region, open_region, close_region, complete_region, region_is_complete
  public :: version_buffer, create_versions, destroy_versions, commit_version, retrieve_version
  public :: shares_machine, machine_of, get_communicator, messages_sent

  ! Must be a coarray.
  type, bind(c) :: notify_type
    private
    integer(c_int64_t) :: posts = 0
    integer(c_int64_t) :: consumed = 0
  end type notify_type

  type, bind(c) :: put_region
    private
    integer(c_intptr_t) :: handle = 0
  end type put_region

  type, bind(c) :: version_buffer
    private
    integer(c_intptr_t) :: handle = 0
  end type version_buffer

  interface
    ! Tells `image` that this image's earlier puts to it have arrived. Never waits.
    subroutine sync_notify(image, stat) bind(c, name="cafetto_sync_notify")
      import :: c_int
      implicit none (type, external)
      integer(c_int), intent(in) :: image
      integer(c_int), intent(out), optional :: stat
    end subroutine sync_notify

    ! Waits for the next sync_notify from `image`.
    subroutine sync_wait(image, stat) bind(c, name="cafetto_sync_wait")
      import :: c_int
      implicit none (type, external)
      integer(c_int), intent(in) :: image
      integer(c_int), intent(out), optional :: stat
    end subroutine sync_wait

    ! Adds one to `variable` on `image`, behind this image's earlier puts to it.
    subroutine notify(variable, image, stat) bind(c, name="cafetto_notify")
      import :: c_int, notify_type
      implicit none (type, external)
      type(notify_type), intent(inout) :: variable
      integer(c_int), intent(in) :: image
      integer(c_int), intent(out), optional :: stat
    end subroutine notify

    ! Fortran 2023's `target[image, notify=variable] = value`. Both sides have the same type.
    subroutine put_with_notify(target, value, image, variable, stat) &
      bind(c, name="cafetto_put_with_notify")
      import :: c_int, notify_type
      implicit none (type, external)
      type(*), intent(inout) :: target(..)
      type(*), intent(in) :: value(..)
      integer(c_int), intent(in) :: image
      type(notify_type), intent(inout) :: variable
      integer(c_int), intent(out), optional :: stat
    end subroutine put_with_notify

    ! Fortran 2023's NOTIFY WAIT.
    subroutine notify_wait(variable, until_count, stat) bind(c, name="cafetto_notify_wait")
      import :: c_int, notify_type
      implicit none (type, external)
      type(notify_type), intent(inout) :: variable
      integer(c_int), intent(in), optional :: until_count
      integer(c_int), intent(out), optional :: stat
    end subroutine notify_wait

    ! The puts from here to close_region belong to `region`.
    subroutine open_region(region) bind(c, name="cafetto_open_region")
      import :: put_region
      implicit none (type, external)
      type(put_region), intent(inout) :: region
    end subroutine open_region

    ! Sends the region's puts on their way, without waiting.
    subroutine close_region(region) bind(c, name="cafetto_close_region")
      import :: put_region
      implicit none (type, external)
      type(put_region), intent(inout) :: region
    end subroutine close_region

    ! Waits until the region's puts have arrived. The region may then be opened again.
    subroutine complete_region(region) bind(c, name="cafetto_complete_region")
      import :: put_region
      implicit none (type, external)
      type(put_region), intent(inout) :: region
    end subroutine complete_region

    logical(c_bool) function region_is_complete(region) bind(c, name="cafetto_region_is_complete")
      import :: c_bool, put_region
      implicit none (type, external)
      type(put_region), intent(in) :: region
    end function region_is_complete

    ! Collective. Makes room for `versions` values as large as `mold`, which has the same size on
    ! all images. This image will commit to `consumer`, or to nobody if that is 0.
    subroutine create_versions(buffer, mold, versions, consumer, stat) &
      bind(c, name="cafetto_create_versions")
      import :: c_int, version_buffer
      implicit none (type, external)
      type(version_buffer), intent(inout) :: buffer
      type(*), intent(in) :: mold(..)
      integer(c_int), intent(in) :: versions, consumer
      integer(c_int), intent(out), optional :: stat
    end subroutine create_versions

    ! Collective.
    subroutine destroy_versions(buffer, stat) bind(c, name="cafetto_destroy_versions")
      import :: c_int, version_buffer
      implicit none (type, external)
      type(version_buffer), intent(inout) :: buffer
      integer(c_int), intent(out), optional :: stat
    end subroutine destroy_versions

    ! Sends `value` to the consumer. Waits only if it is already `versions` behind.
    subroutine commit_version(buffer, value, stat) bind(c, name="cafetto_commit_version")
      import :: c_int, version_buffer
      implicit none (type, external)
      type(version_buffer), intent(inout) :: buffer
      type(*), intent(in) :: value(..)
      integer(c_int), intent(out), optional :: stat
    end subroutine commit_version

    ! Waits for the oldest version not yet retrieved, which has the size of `value`.
    subroutine retrieve_version(buffer, value, stat) bind(c, name="cafetto_retrieve_version")
      import :: c_int, version_buffer
      implicit none (type, external)
      type(version_buffer), intent(inout) :: buffer
      type(*), intent(inout) :: value(..)
      integer(c_int), intent(out), optional :: stat
    end subroutine retrieve_version

    ! Whether `image` is reached through memory and not through the network.
    logical(c_bool) function shares_machine(image) bind(c, name="cafetto_shares_machine")
      import :: c_bool, c_int
      implicit none (type, external)
      integer(c_int), intent(in) :: image
    end function shares_machine

    ! The lowest image of the current team on the machine of `image`: a team number for FORM TEAM.
    integer(c_int) function machine_of(image) bind(c, name="cafetto_machine_of")
      import :: c_int
      implicit none (type, external)
      integer(c_int), intent(in) :: image
    end function machine_of

    ! The current team's MPI communicator, in which image i has rank i - 1.
    integer(c_int) function get_communicator() bind(c, name="cafetto_get_communicator")
      import :: c_int
      implicit none (type, external)
    end function get_communicator

    ! How many messages this image has sent over the network.
    integer(c_int64_t) function messages_sent() bind(c, name="cafetto_messages_sent")
      import :: c_int64_t
      implicit none (type, external)
    end function messages_sent
  end interface
end module cafetto
