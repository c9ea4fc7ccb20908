#include "front_end.hpp"

int main(int argc, char** argv) {
    return mcxcl::run_program(argc, argv);
}
