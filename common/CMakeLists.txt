earshot_layer(common)
target_include_directories(earshot_common PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(earshot_common PUBLIC m)
earshot_use_packages(earshot_common PUBLIC glib-2.0)
