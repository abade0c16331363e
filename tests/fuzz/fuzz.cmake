# Each fuzz_*.c is a libFuzzer target, built with `CC=clang cmake -DEARSHOT_FUZZ=ON`. Other builds
# only compile them, so that they keep up with the code.
file(GLOB fuzzers CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/fuzz_*.c)
foreach(source IN LISTS fuzzers)
  cmake_path(GET source STEM name)
  if(EARSHOT_FUZZ)
    add_executable(${name} ${source})
    target_link_options(${name} PRIVATE -fsanitize=fuzzer)
  else()
    add_library(${name} OBJECT ${source})
  endif()
  target_link_libraries(${name} PRIVATE ${all_layers})
endforeach()
