file(GLOB sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/main.c$")
add_library(earshot_commands OBJECT ${sources})
target_link_libraries(earshot_commands PUBLIC earshot_study)

add_executable(earshot main.c)
target_link_libraries(earshot PRIVATE earshot_commands)
set_target_properties(earshot PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
install(TARGETS earshot)

# The man page and the completion are written from the commands' own descriptions.
function(earshot_describe writer file destination)
  add_executable(${writer} manual/${writer}.c)
  target_link_libraries(${writer} PRIVATE earshot_commands)
  add_custom_command(OUTPUT ${file} COMMAND ${writer} > ${file} DEPENDS ${writer})
  add_custom_target(${writer}_file ALL DEPENDS ${file})
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${file} DESTINATION ${destination} ${ARGN})
endfunction()

earshot_describe(man_page earshot.1 ${CMAKE_INSTALL_MANDIR}/man1)
earshot_describe(completion earshot.bash ${CMAKE_INSTALL_DATADIR}/bash-completion/completions
  RENAME earshot)
