earshot_layer(estimators ABOVE stimuli PACKAGES matio gdk-pixbuf-2.0 libjpeg gsl)

find_library(SVM_LIBRARY svm REQUIRED)
find_path(SVM_INCLUDE_DIR svm.h PATH_SUFFIXES libsvm REQUIRED)
target_link_libraries(earshot_estimators PRIVATE ${SVM_LIBRARY})
target_include_directories(earshot_estimators SYSTEM PRIVATE ${SVM_INCLUDE_DIR})
