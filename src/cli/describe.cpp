#include <fmt/format.h>

#include "command.hpp"
#include "simweft/scenario/scenario.hpp"

namespace simweft::cli {

Command describe_command() {
  return {"describe",
          "Show a model's parameters and ports, or list the models",
          {{"MODEL", "NAME", "A registered model", Flag::Count::repeated},
           {"--plugin", "FILE", "A shared library of more models", Flag::Count::repeated}},
          [](const Arguments& arguments) {
            fmt::print("{}", describe_models(arguments.all("--plugin"), arguments.all("MODEL")));
            return finished;
          }};
}

}  // namespace simweft::cli
