submodule (marks) reading
  implicit none (type, external)
contains
  module procedure mark_seen_by_submodule
    seen = mark[cosubscript]
  end procedure mark_seen_by_submodule
end submodule reading
