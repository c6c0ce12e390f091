layered: main.o holder.o legacy.o reading.o marks.o
	$(FC) $^ $(LDLIBS) -o $@

# The first build needs the order. After it, the compiler's own rules say what to compile again.
main.o: | holder.o
holder.o legacy.o reading.o: | marks.o
holder.mod: holder.o ;
marks.mod marks.smod: marks.o ;
-include *.d

VPATH = src app
compile = $(FC) $(FFLAGS) -cpp -MMD -c $< -o $@
%.o: %.f90
	$(compile)
%.o: %.F90
	$(compile)
%.o: %.f
	$(compile)
