// A C program that starts and ends the runtime itself, as OpenCoarrays requires.
void start_images(int* argc, char*** argv) __asm__("_gfortran_caf_init");
void end_images(void) __asm__("_gfortran_caf_finalize");
int pass_round(void);

int main(int argc, char** argv) {
  start_images(&argc, &argv);
  const int total = pass_round();
  end_images();
  return total > 0 ? 0 : 1;
}
