// A C program that loads the library with the coarrays while it runs.
#include <dlfcn.h>
#include <stdio.h>

int main(void) {
  void* library = dlopen("./libring.so", RTLD_NOW);
  if (library == NULL) return fprintf(stderr, "%s\n", dlerror());
  int (*pass_round)(void) = (int (*)(void))dlsym(library, "pass_round");
  return pass_round() > 0 ? 0 : 1;
}
