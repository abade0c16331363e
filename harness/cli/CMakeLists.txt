file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(earshot ${sources})
target_link_libraries(earshot PRIVATE earshot_study)
set_target_properties(earshot PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
