# `cmake --install`, and a Debian package from `cpack`.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

# polykiln finds the other two beside itself.
install(TARGETS polykiln polykiln-assimp)
if(TARGET polykiln-view)
    install(TARGETS polykiln-view)
endif()

set(packaging ${PROJECT_SOURCE_DIR}/packaging)
# These lie as in the checkout, so that the manual's links and the examples' makefiles hold.
set(data_folder ${CMAKE_INSTALL_DATADIR}/polykiln)
install(DIRECTORY docs examples runtime DESTINATION ${data_folder}
        PATTERN __pycache__ EXCLUDE PATTERN build EXCLUDE PATTERN build-* EXCLUDE)
install(FILES README.md CHANGELOG.md LICENSE DESTINATION ${data_folder})
install(FILES LICENSE RENAME copyright DESTINATION ${CMAKE_INSTALL_DOCDIR})

install(FILES ${packaging}/completion.bash RENAME polykiln
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
# zsh looks in the first, but Debian's under /usr only in the second.
foreach(folder site-functions vendor-completions)
    install(FILES ${packaging}/completion.zsh RENAME _polykiln
            DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/${folder})
endforeach()

# The manual pages are the program's own help, so a program for another machine has none.
if(NOT CMAKE_CROSSCOMPILING)
    set(pages ${PROJECT_BINARY_DIR}/man1)
    add_custom_command(OUTPUT ${pages}/polykiln.1 DEPENDS polykiln ${packaging}/ManualPages.cmake
                       COMMAND ${CMAKE_COMMAND} -DPROGRAM=$<TARGET_FILE:polykiln> -DFOLDER=${pages}
                               -DVERSION=${PROJECT_VERSION} -P ${packaging}/ManualPages.cmake
                       VERBATIM)
    add_custom_target(manual ALL DEPENDS ${pages}/polykiln.1)
    install(DIRECTORY ${pages} DESTINATION ${CMAKE_INSTALL_MANDIR})
endif()

set(package_folder ${CMAKE_INSTALL_DATADIR}/cmake/polykiln)
configure_package_config_file(${packaging}/polykilnConfig.cmake.in polykilnConfig.cmake
                              INSTALL_DESTINATION ${package_folder}
                              PATH_VARS CMAKE_INSTALL_BINDIR CMAKE_INSTALL_DATADIR)
write_basic_package_version_file(polykilnConfigVersion.cmake COMPATIBILITY SameMinorVersion
                                 ARCH_INDEPENDENT)
install(FILES ${PROJECT_BINARY_DIR}/polykilnConfig.cmake
              ${PROJECT_BINARY_DIR}/polykilnConfigVersion.cmake ${packaging}/AddModel.cmake
        DESTINATION ${package_folder})

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The polykiln authors")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "3D compiler for the N64, GameCube, Wii and Super FX")
set(CPACK_PACKAGE_DESCRIPTION "Compiles models, images and fonts to what these consoles draw.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# These are opened on demand, so dpkg cannot see that they are needed.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libexpat1, libharfbuzz0b, libmeshoptimizer2d, libspng0")
include(CPack)
