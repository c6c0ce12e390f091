// Loads each library that it is given, and runs the checks of the last.
#include <dlfcn.h>
#include <stdio.h>
#include <sys/resource.h>

int peak_mebibytes(void) {
  struct rusage usage;
  getrusage(RUSAGE_SELF, &usage);
  return (int)(usage.ru_maxrss / 1024);
}

int main(int count, char** arguments) {
  void* library = NULL;
  for (int i = 1; i < count; ++i) {
    library = dlopen(arguments[i], RTLD_NOW);
    if (library == NULL) return puts(dlerror());
  }
  ((void (*)(void))dlsym(library, "run_checks"))();
  return dlclose(library);
}
