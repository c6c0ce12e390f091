project('layered', 'fortran')
executable('layered', 'src/marks.f90', 'src/reading.f90', 'src/holder.f90', 'src/legacy.f',
           'app/main.F90', dependencies: dependency('coarray'))
