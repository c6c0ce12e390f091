// Linked into what Flang links, perhaps more than once. Flang buffers standard output unless it is
// a terminal, so lines would not come out in the order that the images' synchronization gives them.
// It is flushed after each statement, as gfortran's is. At an image control statement would be too
// late to be safe, since that may come from a function in an output list.
#include "api/cafetto.h"

#define HOOK __attribute__((weak, visibility("hidden")))

enum { error_unit = 0, output_unit = 6 };

typedef struct Statement* Cookie;

Cookie _FortranAioBeginFlush(int unit, const char* file, int line);
Cookie __real__FortranAioBeginExternalListOutput(int unit, const char* file, int line);
Cookie __real__FortranAioBeginExternalFormattedOutput(const char* format, size_t length,
                                                      const void* descriptor, int unit,
                                                      const char* file, int line);
int __real__FortranAioEndIoStatement(Cookie statement);

// The outermost statement on each of the two units. Those inside it do defined output.
static __thread Cookie printing;
static __thread Cookie complaining;

static Cookie begun(Cookie statement, int unit) {
  if (unit == output_unit && printing == NULL) printing = statement;
  if (unit == error_unit && complaining == NULL) complaining = statement;
  return statement;
}

HOOK Cookie __wrap__FortranAioBeginExternalListOutput(int unit, const char* file, int line) {
  return begun(__real__FortranAioBeginExternalListOutput(unit, file, line), unit);
}

HOOK Cookie __wrap__FortranAioBeginExternalFormattedOutput(const char* format, size_t length,
                                                           const void* descriptor, int unit,
                                                           const char* file, int line) {
  return begun(
      __real__FortranAioBeginExternalFormattedOutput(format, length, descriptor, unit, file, line),
      unit);
}

HOOK int __wrap__FortranAioEndIoStatement(Cookie statement) {
  const int status = __real__FortranAioEndIoStatement(statement);
  if (statement == printing) {
    printing = NULL;
    if (status == 0 && cafetto_output_is_shared()) {
      __real__FortranAioEndIoStatement(_FortranAioBeginFlush(output_unit, NULL, 0));
    }
    cafetto_note_output();
  } else if (statement == complaining) {
    complaining = NULL;
    cafetto_note_output();
  }
  return status;
}
