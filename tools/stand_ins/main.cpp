// One program under the names of all the stand-ins.
#include "stand_ins/stand_ins.hpp"
#include "stand_ins/translation.hpp"

int main(int argc, char** argv) {
  using namespace cafetto::tools;
  const std::string name = std::filesystem::path(argv[0]).filename();
  try {
    return run_tool("caf", argc, argv,
                    name == "flang"      ? stand_in_for_flang
                    : name == "collect2" ? stand_in_for_collect2
                                         : stand_in_for_f951);
  } catch (const StepFailed& failure) {
    return failure.status;
  }
}
