if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_FLAGS_RELEASE "-O2")

set(CMAKE_C_STANDARD 17)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

add_compile_definitions(_GNU_SOURCE EARSHOT_VERSION="${PROJECT_VERSION}")
# What is newer than Ubuntu 22.04's GLib draws a warning. A test holds the other libraries.
add_compile_definitions(
  GLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_72 GLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_72)
add_compile_options(
  -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion -Wformat=2 -Wundef -Wvla
  -Wstrict-prototypes -Wmissing-prototypes -Wno-overlength-strings -fno-math-errno
  -ffile-prefix-map=${PROJECT_SOURCE_DIR}/=)

if(EARSHOT_WERROR)
  add_compile_options(-Werror)
endif()
if(EARSHOT_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()
if(EARSHOT_SANITIZE OR EARSHOT_FUZZ)
  # At a fixed address, the sanitizers' tables need no relocating at each of the tests' starts.
  add_compile_options(-g1 -fno-pie -fsanitize=address,undefined -fno-sanitize-recover=all)
  add_link_options(-no-pie -fsanitize=address,undefined)
  add_compile_definitions($<$<C_COMPILER_ID:Clang>:__SANITIZE_ADDRESS__>) # as GCC does itself
  if(CMAKE_C_COMPILER_ID STREQUAL GNU AND CMAKE_C_COMPILER_VERSION VERSION_LESS 15)
    add_library(fork_guard STATIC tests/fork_guard.c)
    link_libraries(fork_guard -static-libasan -static-libubsan -Wl,--undefined=guard_forks
      -Wl,--wrap=_ZN11__sanitizer13StackDepotPutENS_10StackTraceE)
  endif()
endif()
