set(EARSHOT_DATA ${PROJECT_SOURCE_DIR}/../shared CACHE PATH "The real data that some tests read")

file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(test_support STATIC ${support_sources})
target_link_libraries(test_support PUBLIC earshot_common)
earshot_use_packages(test_support PUBLIC vterm libebur128 libmysofa sndfile sqlite3 gdk-pixbuf-2.0 netcdf)
target_compile_definitions(test_support PRIVATE
  DATA_FOLDER="${EARSHOT_DATA}" SOURCE_FOLDER="${PROJECT_SOURCE_DIR}"
  BUILD_FOLDER="${PROJECT_BINARY_DIR}"
  EARSHOT_PROGRAM="$<TARGET_FILE:earshot>")

# Each FOLDER/test_*.c is a program that links one layer, so a call upward does not link. The
# folder's other C files are its fixtures.
function(earshot_tests folder layer)
  string(MAKE_C_IDENTIFIER ${folder} group)
  file(GLOB tests CONFIGURE_DEPENDS ${folder}/test_*.c)
  file(GLOB fixtures CONFIGURE_DEPENDS ${folder}/*.c)
  list(FILTER fixtures EXCLUDE REGEX "/test_[^/]*$")
  set(libraries earshot_${layer} test_support)
  if(fixtures)
    add_library(${group}_fixtures STATIC ${fixtures})
    target_link_libraries(${group}_fixtures PUBLIC ${libraries})
    set(libraries ${group}_fixtures)
  endif()
  foreach(source IN LISTS tests)
    cmake_path(GET source STEM name)
    string(REGEX REPLACE "^test" ${group} name ${name})
    add_executable(${name} ${source})
    target_link_libraries(${name} PRIVATE ${libraries})
    add_test(NAME ${name} COMMAND ${name})
    set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 400 ENVIRONMENT
      "LSAN_OPTIONS=suppressions='${CMAKE_CURRENT_SOURCE_DIR}/leaks.txt':print_suppressions=0")
  endforeach()
endfunction()

foreach(layer common stimuli estimators protocols analysis)
  earshot_tests(${layer} ${layer})
endforeach()
foreach(layer audio session study)
  earshot_tests(harness/${layer} ${layer})
endforeach()
earshot_tests(end_to_end study)
add_dependencies(end_to_end_fixtures earshot)

file(CREATE_LINK ../models ${CMAKE_CURRENT_BINARY_DIR}/models SYMBOLIC)

include(benchmarks/benchmarks.cmake)
include(fuzz/fuzz.cmake)
