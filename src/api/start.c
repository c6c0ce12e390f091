// Linked into each executable and shared library with translated code, perhaps more than once.
void cafetto_start(const void* static_variable);

static char anchor;

// Before the program's own constructors.
__attribute__((constructor(101))) static void start(void) { cafetto_start(&anchor); }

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
