#include "taumix/command_line.hpp"

int main(int argc, char** argv) { return taumix::run_program(argc, argv, "taumix"); }
