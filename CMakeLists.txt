cmake_minimum_required(VERSION 3.22)
project(earshot VERSION 0.3.1 DESCRIPTION "Sound-localization listening tests" LANGUAGES C)

option(EARSHOT_WERROR "Treat warnings as errors" OFF)
option(EARSHOT_SANITIZE "Build with ASan and UBSan" OFF)
option(EARSHOT_FUZZ "Build the libFuzzer targets, with Clang" OFF)

include(CTest)
include(GNUInstallDirs)
include(cmake/compiler.cmake)
include(cmake/layer.cmake)

# Each folder is a library, and links only the layers below it.
add_subdirectory(common)
add_subdirectory(stimuli)
add_subdirectory(estimators)
add_subdirectory(protocols)
add_subdirectory(analysis)
add_subdirectory(harness)

if(BUILD_TESTING)
  add_subdirectory(tests)
endif()

include(cmake/package.cmake)
