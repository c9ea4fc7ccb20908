#include "cairo_imports.hpp"

#ifdef __linux__

#include <dlfcn.h>

#include "error.hpp"

void* mcxcl::cairo_function(const char* name) {
    void* const library = dlopen("libcairo.so.2", RTLD_LAZY);
    void* const function = library == nullptr ? nullptr : dlsym(library, name);
    if (function == nullptr) {
        throw Error("--plot and --report need the library cairo (on Debian and Ubuntu: apt install libcairo2): {}",
                    dlerror());
    }
    return function;
}

#endif
