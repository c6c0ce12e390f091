! Sets them after a call of the runtime. It is no procedure, since gfortran before 14 loses the
! length of an optional string that is passed on.
if (has_failed(stat)) then
  if (present(errmsg)) errmsg = message
  if (present(errmsg_alloc)) errmsg_alloc = trim(message)
end if
