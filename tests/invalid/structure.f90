subroutine crossed()
  critical
    do                ! error: this construct never ends
  end critical        ! error: this statement does not belong to the construct that is open
end subroutine

subroutine construct_in_a_type()
  type :: box
    end if            ! error: a type definition cannot hold this statement
  end type
end subroutine

program unfinished    ! error: END is missing
  sync all
