# rattler-build build --recipe packaging/conda --output-dir ../conda-packages -c conda-forge
context:
  git_url: ${{ env.get("CAFETTO_GIT_URL", default="") }}

package:
  name: cafetto
  version: 0.1.0

source:
  - if: git_url
    then:
      git: ${{ git_url }}
      branch: main
    else:
      path: ../..

build:
  string: ${{ mpi }}_h${{ hash }}_0
  # cafetto-fft would put the package under FFTW's GPL, so FFTW is no requirement.
  script: >-
    cmake -S . -B build -G Ninja $CMAKE_ARGS -DCMAKE_INSTALL_PREFIX="$PREFIX"
    -DCAFETTO_APPS_NATIVE=OFF -DCAFETTO_MPI_COMPILERS="$PREFIX/bin/mpicc"
    && cmake --build build --parallel "$CPU_COUNT" --target install

requirements:
  build:
    - ${{ compiler("c") }}
    - ${{ compiler("cxx") }}
    - ${{ compiler("fortran") }}
    - ${{ stdlib("c") }}
    - cmake >=3.20
    - ninja
    - pkg-config
  host:
    - ${{ mpi }}
    - ucx
    - elfutils
    - nlohmann_json >=3.10
    - zlib
  run:
    - gfortran >=12,<17
    - binutils
    - python >=3.10
    - numpy
    - matplotlib-base

tests:
  - script:
      - caf -O2 "$PREFIX/share/doc/cafetto/examples/heat.f90" -o heat
      - cafrun -n 4 ./heat | grep "exact solution"
      - cafrun -n 4 --images-per-node 2 ./heat | grep "exact solution"
      - cafetto info | grep "yes, with -g"

about:
  summary: A Coarray Fortran translator, runtime and toolkit
  license: BSD-3-Clause
  license_file: LICENSE
