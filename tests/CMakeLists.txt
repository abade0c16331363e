set(EARSHOT_DATA ${PROJECT_SOURCE_DIR}/../shared CACHE PATH "The real data that some tests read")

file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(test_support STATIC ${support_sources})
target_link_libraries(test_support PUBLIC earshot_common)
earshot_use_packages(test_support PUBLIC vterm libebur128 libmysofa sndfile sqlite3 gdk-pixbuf-2.0
  netcdf gsl liblo)
target_compile_definitions(test_support PRIVATE
  DATA_FOLDER="${EARSHOT_DATA}" SOURCE_FOLDER="${PROJECT_SOURCE_DIR}"
  BUILD_FOLDER="${PROJECT_BINARY_DIR}"
  EARSHOT_PROGRAM="$<TARGET_FILE:earshot>")

# What a folder's tests link: the library of the same name, so that a call upward does not link, or
# else all that the commands stand on.
get_target_property(all_layers earshot_commands LINK_LIBRARIES)
function(earshot_layer_of folder result)
  string(REGEX REPLACE "^(harness/)?([^/]+).*" "earshot_\\2" layer ${folder})
  if(NOT TARGET ${layer})
    set(layer ${all_layers})
  endif()
  set(${result} ${layer} PARENT_SCOPE)
endfunction()

# Each test_*.c in or under the folder is a program: stimuli/hrtf/test_sofa.c is stimuli_hrtf_sofa.
# Other C files are fixtures, for the tests beside and below them.
function(earshot_tests folder)
  string(MAKE_C_IDENTIFIER ${folder} group)
  earshot_layer_of(${folder} layer)
  set(fixtures ${ARGN})
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.c)
  list(FILTER sources EXCLUDE REGEX "/test_[^/]*$")
  if(sources)
    add_library(${group}_fixtures STATIC ${sources})
    target_link_libraries(${group}_fixtures PRIVATE test_support)
    list(PREPEND fixtures ${group}_fixtures)
  endif()

  file(GLOB entries CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${folder}/*)
  foreach(entry IN LISTS entries)
    if(IS_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/${entry})
      earshot_tests(${entry} ${fixtures})
    elseif(entry MATCHES "/test(_[^/]*)\\.c$")
      set(name ${group}${CMAKE_MATCH_1})
      add_executable(${name} ${entry})
      target_link_libraries(${name} PRIVATE ${fixtures} ${layer} test_support)
      add_test(NAME ${name} COMMAND ${name})
      set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 900 ENVIRONMENT
        "LSAN_OPTIONS=suppressions='${CMAKE_CURRENT_SOURCE_DIR}/leaks.txt':print_suppressions=0")
    endif()
  endforeach()
endfunction()

foreach(folder common stimuli estimators protocols analysis harness end_to_end)
  earshot_tests(${folder})
endforeach()
add_dependencies(end_to_end_fixtures earshot)

# The longest start first, so that none is left to run alone at the end.
get_property(long_tests DIRECTORY PROPERTY TESTS)
list(FILTER long_tests INCLUDE REGEX "^(end_to_end|harness_audio|analysis_listener)")
set_tests_properties(${long_tests} PROPERTIES COST 1)
list(FILTER long_tests INCLUDE REGEX "_run_|_fit$")
set_tests_properties(${long_tests} PROPERTIES COST 2)
set_tests_properties(end_to_end_fit PROPERTIES COST 3)

# Sound with a few milliseconds in its buffer has real gaps on a busy machine.
set_tests_properties(end_to_end_run_tracked end_to_end_run_ratings PROPERTIES
  RUN_SERIAL ON LABELS low-latency)

file(CREATE_LINK ../models ${CMAKE_CURRENT_BINARY_DIR}/models SYMBOLIC)

include(benchmarks/benchmarks.cmake)
include(booth/booth.cmake)
include(fuzz/fuzz.cmake)
