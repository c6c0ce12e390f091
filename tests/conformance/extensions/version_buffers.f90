! A producer runs ahead of its consumer by the number of versions, and values keep their order.
! images: 2 3 4
program version_buffers
  use cafetto, only: commit_version, create_versions, destroy_versions, retrieve_version, &
                     version_buffer
  use checks, only: check, pass
  implicit none (type, external)
  integer, parameter :: versions = 3
  type(version_buffer) :: pipe
  real :: face(40, 2)
  integer :: me, step, length

  me = this_image()
  call create_versions(pipe, face(:, 1), versions, merge(me + 1, 0, me < num_images()))
  if (me < num_images()) then
    do step = 1, versions
      face(1, 1) = real(step)
      call commit_version(pipe, face(1, 1))
    end do
  end if
  sync all  ! no consumer has retrieved anything yet
  if (me > 1) then
    do step = 1, versions
      call retrieve_version(pipe, face(1, 1))
      call check(nint(face(1, 1)) == step, "versions that were committed ahead")
    end do
  end if

  do step = 1, 200
    length = 1 + modulo(step, 40)
    face = real(step)
    if (me > 1) call retrieve_version(pipe, face(length:1:-1, 2))
    call check(all(nint(face(:length, 2)) == step + me - 1), "a value down the pipeline")
    if (me < num_images()) call commit_version(pipe, face(:length, 2) + 1)
  end do
  call destroy_versions(pipe)
  call pass()
end program version_buffers
