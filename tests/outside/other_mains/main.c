// A C program that knows nothing of coarrays, and makes no call to start or end the runtime.
int pass_round(void);

int main(void) { return pass_round() > 0 ? 0 : 1; }
