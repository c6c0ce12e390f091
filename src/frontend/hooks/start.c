// Linked into each executable and shared library with translated code, perhaps more than once.
#include "api/cafetto.h"

static char anchor;

// Before the program's own constructors.
__attribute__((constructor(101))) static void start(void) { cafetto_start(&anchor); }

#define WEAK __attribute__((weak))

// A main program in C may call these, though the start and the end also come by themselves.
WEAK void _gfortran_caf_init(int* argc, char*** argv) { (void)argc, (void)argv; }
WEAK void _gfortran_caf_finalize(void) { cafetto_end_program(); }

// The functions of the module opencoarrays.
WEAK int _gfortran_caf_team_number(const cafetto_team* team) {
  return (int)cafetto_team_number(team);
}
WEAK int _gfortran_caf_get_communicator(const cafetto_team* team) {
  return cafetto_team_communicator(team);
}

// The linker prints these if an object calls the symbol.
#define NOT_TRANSLATED(symbol)                                                                  \
  __asm__(".pushsection .gnu.warning." #symbol                                                  \
          "\n.string \"this file's coarrays were not translated; compile it again with caf, or" \
          " link with caf --direct\"\n.popsection")

NOT_TRANSLATED(_gfortran_caf_register);
NOT_TRANSLATED(_gfortran_caf_this_image);
NOT_TRANSLATED(_gfortran_caf_num_images);
NOT_TRANSLATED(_gfortran_caf_sync_all);
NOT_TRANSLATED(_QMprifPprif_init);
NOT_TRANSLATED(_QMprifPprif_this_image_no_coarray);
NOT_TRANSLATED(_QMprifPprif_num_images);
NOT_TRANSLATED(_QMprifPprif_sync_all);
