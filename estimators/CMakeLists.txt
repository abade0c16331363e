earshot_layer(estimators ABOVE stimuli PACKAGES matio gdk-pixbuf-2.0 libjpeg gsl)

find_library(SVM_LIBRARY svm REQUIRED)
find_path(SVM_INCLUDE_DIR svm.h PATH_SUFFIXES libsvm REQUIRED)
target_link_libraries(earshot_estimators PRIVATE ${SVM_LIBRARY})
target_include_directories(earshot_estimators SYSTEM PRIVATE ${SVM_INCLUDE_DIR})

# The training kernels are compiled once for each instruction set, and chosen at run time.
set(kernel_source ${CMAKE_CURRENT_SOURCE_DIR}/network/kernels/kernel_set.c)
get_target_property(sources earshot_estimators SOURCES)
list(REMOVE_ITEM sources ${kernel_source})
set_target_properties(earshot_estimators PROPERTIES SOURCES "${sources}")

function(earshot_kernels name)
  add_library(kernels_${name} OBJECT ${kernel_source})
  target_link_libraries(kernels_${name} PRIVATE earshot_common)
  target_compile_definitions(kernels_${name} PRIVATE KERNEL_SET=${name})
  # GCC 12 can take its own rewriting of an unrolled loop for a null access, and then drops the call.
  target_compile_options(kernels_${name} PRIVATE
    ${ARGN} -ffp-contract=fast -fno-delete-null-pointer-checks)
  target_link_libraries(earshot_estimators PRIVATE kernels_${name})
endfunction()

earshot_kernels(portable)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|amd64|AMD64")
  earshot_kernels(avx2 -mavx2 -mfma)
  earshot_kernels(avx512 -mavx512f -mavx512dq -mfma)
endif()

# The shipped models are found from the program's own place.
file(RELATIVE_PATH installed_models ${CMAKE_INSTALL_FULL_BINDIR}
  ${CMAKE_INSTALL_FULL_DATADIR}/earshot/models)
set_source_files_properties(model/model.c PROPERTIES
  COMPILE_DEFINITIONS INSTALLED_MODELS="${installed_models}")
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/pretrained ${PROJECT_BINARY_DIR}/models SYMBOLIC)
install(DIRECTORY pretrained/ DESTINATION ${CMAKE_INSTALL_DATADIR}/earshot/models)
