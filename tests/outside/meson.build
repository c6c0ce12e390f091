project('ring', 'fortran')
executable('ring', 'src/ring.f90', 'app/main.f90', dependencies: dependency('coarray'))
