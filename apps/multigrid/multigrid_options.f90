!> The command line's description of the mesh and the method.
module multigrid_options
  use, intrinsic :: iso_fortran_env, only: real64
  use app_failure, only: fail
  use app_memory, only: require_memory
  use app_run, only: application
  use app_text, only: joined, text
  use multigrid_kernels, only: seven_point, twenty_seven_point
  use multigrid_solver, only: bytes_needed, method_t, v_cycle, w_cycle
  use multigrid_tree, only: most_levels, octree_t
  implicit none (type, external)
  private
  public :: declare_options, chosen_tree, chosen_method

contains

  subroutine declare_options(app)
    type(application), intent(inout) :: app
    call app%add_option("--size", "NXxNYxNZ", "cells of the finest level", default="128")
    call app%add_option("--patch", "N", "cells along a patch's side", default="32")
    call app%add_option("--levels", "N", "how many; without it, as many as the patches allow")
    call app%add_choice("--cycle", "W, V", "the kind of cycle")
    call app%add_option("--cycles", "N", "how many to time", default="10")
    call app%add_choice("--stencil", "27, 7", "points")
    call app%add_choice("--smoother", "jacobi, red-black", "how to relax")
    call app%add_option("--sweeps", "DOWN,UP", "of the smoother on each level", default="8,8")
  end subroutine declare_options

  !> Refuses a mesh that cannot be built or would not fit.
  type(octree_t) function chosen_tree(app) result(tree)
    type(application), intent(in) :: app
    integer :: cells(3), width, levels, most

    cells = app%get_integers("--size", 3, minimum=1)
    width = app%get_integer("--patch", minimum=2, maximum=256)
    if (mod(width, 2) /= 0) call fail("--patch must be even, not " // text(width))
    if (any(mod(cells, width) /= 0)) then
      call fail("--size " // joined(cells, "x") // " is not a multiple of --patch " // text(width))
    end if
    most = most_levels(cells / width)
    levels = most
    if (app%given("--levels")) levels = app%get_integer("--levels", minimum=1)
    if (levels > most) then
      call fail("--levels must be at most " // text(most) // " for " // joined(cells / width, "x") &
                // " patches; a smaller --patch allows more")
    end if
    tree = octree_t(cells / width / 2**(levels - 1), levels, width, num_images())
    call require_memory(bytes_needed(tree))
    if (product(real(cells / width, real64)) > 2.0_real64**30) then
      call fail("the mesh has more than 2^30 patches; choose a larger --patch")
    end if
  end function chosen_tree

  type(method_t) function chosen_method(app) result(method)
    type(application), intent(in) :: app
    method%stencil = merge(seven_point, twenty_seven_point, app%get_text("--stencil") == "7")
    method%visits = merge(v_cycle, w_cycle, app%get_text("--cycle") == "V")
    method%red_black = app%get_text("--smoother") == "red-black"
    method%sweeps = app%get_integers("--sweeps", 2, minimum=0)
    if (all(method%sweeps == 0)) call fail("--sweeps must include at least one sweep")
  end function chosen_method

end module multigrid_options
