earshot_layer(store ABOVE common stimuli estimators protocols PACKAGES sqlite3)

# store.c includes the schema as a list of bytes.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS schema.sql)
file(READ schema.sql schema HEX)
string(REGEX REPLACE "(..)" "0x\\1," schema ${schema})
file(CONFIGURE OUTPUT schema.inc CONTENT "${schema}\n")
target_include_directories(earshot_store PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
