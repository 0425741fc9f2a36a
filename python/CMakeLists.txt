find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(nanobind CONFIG REQUIRED)

nanobind_add_module(_core NB_SUPPRESS_WARNINGS module.cpp)
target_link_libraries(_core PRIVATE taumix)
taumix_use_folders(_core commands)

set_target_properties(_core taumix_cli PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS _core DESTINATION taumix)
install(TARGETS taumix_cli DESTINATION ${SKBUILD_SCRIPTS_DIR})
