#include "simweft/simulators/fmu.hpp"

int main() { simweft_host_fmu(); }
