#include "network.hpp"

#include <cstdlib>
#include <filesystem>

#include "bundled_folder.hpp"
#include "error.hpp"

#ifndef _WIN32
#include <dlfcn.h>
#endif

namespace mcxcl {

namespace {

/// Open MPI's mpirun sets the first variable and MPICH's the second. Slurm's tasks are ranks only with PMI or PMIx.
bool launched_as_ranks() {
    const auto is_several = [](const char* variable) {
        const char* const text = std::getenv(variable);
        return text != nullptr && std::strtol(text, nullptr, 10) > 1;
    };
    return is_several("OMPI_COMM_WORLD_SIZE") || is_several("PMI_SIZE") ||
           (std::getenv("PMIX_RANK") != nullptr && is_several("SLURM_STEP_NUM_TASKS"));
}

}  // namespace

std::unique_ptr<Network> join_network() {
    if (!launched_as_ranks()) {
        return nullptr;
    }
#ifndef _WIN32
    for (const auto* const folder : {".", "../lib/mcx-cl"}) {
        const auto path = program_folder() / folder / MPI_MODULE;
        if (std::error_code ignored; std::filesystem::exists(path, ignored)) {
            // Open MPI's own modules look for its symbols among the global ones.
            void* const module = dlopen(path.c_str(), RTLD_NOW | RTLD_GLOBAL);
            void* const entry = module == nullptr ? nullptr : dlsym(module, "mcxcl_join_mpi");
            if (entry == nullptr) {
                throw Error("cannot load MPI: {}", dlerror());
            }
            return std::unique_ptr<Network>(reinterpret_cast<Network* (*)()>(entry)());
        }
    }
#endif
    throw Error("this mcx-cl was built without MPI, so each rank would repeat the whole run; install MPI and rebuild");
}

}  // namespace mcxcl
