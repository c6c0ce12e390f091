"""`cafetto bench`: times coarray operations beside MPI, and checks Cafetto's speed targets."""

from cafetto.bench.command import main

__all__ = ["main"]
