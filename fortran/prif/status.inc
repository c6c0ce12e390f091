! The last three arguments of most procedures, and the runtime's message.
integer(c_int), intent(out), optional :: stat
character(len=*), intent(inout), optional :: errmsg
character(len=:), intent(inout), allocatable, optional :: errmsg_alloc
character(cafetto_errmsg_length) :: message
