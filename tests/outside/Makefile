ring: main.o ring.o
	$(FC) $(LDFLAGS) $^ $(LDLIBS) -o $@

main.o: ring.o

VPATH = src app
%.o: %.f90
	$(FC) $(FFLAGS) -c $< -o $@
