subroutine crossed()
  critical
    do                ! error: this construct never ends
  end critical        ! error: this statement does not belong to the construct that is open
end subroutine

program unfinished    ! error: END is missing
  sync all
