# What `cmake --install` and CPack deliver.
include(CMakePackageConfigHelpers)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/taumix)

set_target_properties(taumix_cli PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS taumix_cli)
install(TARGETS taumix taumix_command_line taumix_headers EXPORT taumixTargets)
install(EXPORT taumixTargets NAMESPACE taumix:: DESTINATION ${package_dir})
install(DIRECTORY include/taumix TYPE INCLUDE)
install(FILES README.md LICENSE CHANGELOG.md TYPE DOC)
install(DIRECTORY docs examples TYPE DOC)

configure_file(cmake/taumixConfig.cmake.in taumixConfig.cmake @ONLY)
write_basic_package_version_file(taumixConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/cuda.cmake cmake/program.cmake ${PROJECT_BINARY_DIR}/taumixConfig.cmake
  ${PROJECT_BINARY_DIR}/taumixConfigVersion.cmake DESTINATION ${package_dir})

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ DEB)
  set(CPACK_STRIP_FILES ON)
  set(CPACK_PACKAGE_CONTACT "the taumix project")
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION science)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS "cmake, g++, libfmt-dev, libhwy-dev, libopenmpi-dev, libutf8proc-dev")
  include(CPack)
endif()
