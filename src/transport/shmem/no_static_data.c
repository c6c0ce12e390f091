// Open MPI's OpenSHMEM takes all private memory below the symbol _end for the program's static
// data, and crashes if that differs between processes. Only an executable that links the library
// exports its _end. For the others the runtime first loads this, in which the linker sets it to 1.
