cmake_minimum_required(VERSION 4.4)
project(paths CXX)
find_package(taumix REQUIRED)
taumix_add_program(paths lattice_paths.hpp)
