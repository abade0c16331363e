# Each bench_*.c times work that no command does alone. `--target benchmarks` builds them.
add_custom_target(benchmarks DEPENDS earshot)
file(GLOB benchmarks CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/bench_*.c)
foreach(source IN LISTS benchmarks)
  cmake_path(GET source STEM name)
  add_executable(${name} EXCLUDE_FROM_ALL ${source})
  target_link_libraries(${name} PRIVATE end_to_end_fixtures ${all_layers} test_support)
  add_dependencies(benchmarks ${name})
endforeach()
