#include <dlfcn.h>
#include <fmt/format.h>

#include <filesystem>

#include "simweft/core/error.hpp"
#include "simweft/mpi/job.hpp"

namespace simweft::mpi {

std::unique_ptr<Ranks> world() {
  Dl_info library{};
  ::dladdr(reinterpret_cast<const void*>(&world), &library);
  const auto path = std::filesystem::path(library.dli_fname).replace_filename("libsimweft-mpi.so");
  if (!std::filesystem::exists(path)) {
    throw InputError({{},
                      "this build of Simweft has no MPI",
                      "install the package simweft-mpi; or install libopenmpi-dev and openmpi-bin, and build "
                      "Simweft again with SIMWEFT_MPI on"});
  }
  // MPI's own plug-ins look for its symbols in the global scope. It cannot be unloaded.
  void* module = ::dlopen(path.c_str(), RTLD_NOW | RTLD_GLOBAL);
  void* entry = module == nullptr ? nullptr : ::dlsym(module, "simweft_mpi_world");
  if (entry == nullptr)
    throw InputError({{}, fmt::format("cannot load MPI: {}", ::dlerror()), "install openmpi-bin"});
  std::unique_ptr<Ranks> ranks(reinterpret_cast<Ranks* (*)()>(entry)());
  if (!ranks) throw Error("MPI was started before in this process, and can be started only once");
  return ranks;
}

}  // namespace simweft::mpi
