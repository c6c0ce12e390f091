# `cafetto bench` compiles its programs when it runs, with the compilers that are there then.
set(destination "${CAFETTO_DATA_DIR}/bench")
cafetto_add_data(cafetto_bench_sources "${destination}"
                 suite/*.[fF]90 limits/*.f90 yardstick/*.f90 yardstick/*.c)
install(PROGRAMS yardstick/two-hosts.sh DESTINATION "${destination}/yardstick")
