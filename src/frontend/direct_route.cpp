// The linker prints these if a translated object is linked to a library of the direct route.
#define CAFETTO_TRANSLATED(symbol)                                                              \
  asm(".pushsection .gnu.warning." #symbol                                                      \
      ",\"R\""                                                                                  \
      "\n.string \"this file was translated by caf, so link it with caf and without --direct\"" \
      "\n.popsection")

CAFETTO_TRANSLATED(cafetto_end_program);
CAFETTO_TRANSLATED(cafetto_this_image);
CAFETTO_TRANSLATED(cafetto_num_images);
CAFETTO_TRANSLATED(cafetto_sync_all);
CAFETTO_TRANSLATED(cafetto_select);
