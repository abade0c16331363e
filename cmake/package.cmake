install(FILES README.md CHANGELOG.md TYPE DOC)
install(DIRECTORY docs examples results TYPE DOC)
# The manual links to these.
install(FILES harness/store/schema.sql DESTINATION ${CMAKE_INSTALL_DOCDIR}/harness/store)
install(FILES estimators/pretrained/NOTICE DESTINATION ${CMAKE_INSTALL_DOCDIR}/estimators/pretrained)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The Earshot maintainers")
set(CPACK_PACKAGE_DESCRIPTION
  "Fits or estimates a listener's HRTFs, runs listening tests in a terminal and scores them.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# What no library brings: the KEMAR ears of the demo, the way to a sound server, the figures' font.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libmysofa1, libasound2-plugins, fonts-dejavu-core")
# Photos from phones. Not every release has these loaders.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "heif-gdk-pixbuf, webp-pixbuf-loader")
include(CPack)
