find_package(PkgConfig REQUIRED)

# Links the named pkg-config packages.
function(earshot_use_packages target visibility)
  foreach(package IN LISTS ARGN)
    string(MAKE_C_IDENTIFIER ${package} name)
    pkg_check_modules(${name} REQUIRED QUIET IMPORTED_TARGET GLOBAL ${package})
    target_link_libraries(${target} ${visibility} PkgConfig::${name})
  endforeach()
endfunction()

# Makes the library earshot_NAME from the C files in and under the current folder. ABOVE names the
# layers that it stands on, and PACKAGES the outside libraries that only it may know.
function(earshot_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 layer "" "" "ABOVE;PACKAGES")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
  add_library(earshot_${name} STATIC ${sources})
  list(TRANSFORM layer_ABOVE PREPEND earshot_)
  target_link_libraries(earshot_${name} PUBLIC ${layer_ABOVE})
  earshot_use_packages(earshot_${name} PRIVATE ${layer_PACKAGES})
endfunction()
