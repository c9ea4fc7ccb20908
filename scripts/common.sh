# What scripts/run, scripts/test and .ci/run share: installing what is missing, and building.
# All of it prints to standard error, so standard output stays the program's own.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=$root/build

# Each need is a Debian package, how to tell that it is there, and what to look for.
program_needs=(
    "g++ command ${CXX:-c++}"
    "cmake command cmake"
    "ninja-build command ninja"
    "ocl-icd-opencl-dev library libOpenCL.so"
    "opencl-clhpp-headers header CL/opencl.hpp"
    "pocl-opencl-icd driver OpenCL"
    "libcairo2-dev header cairo/cairo.h"
    "libcxxopts-dev header cxxopts.hpp"
    "libfmt-dev header fmt/core.h"
    "libisal-dev header isa-l/igzip_lib.h"
    "liblz4-dev header lz4.h"
    "liblzma-dev header lzma.h"
    "libmodpbase64-dev header modp_b64.h"
    "libnifti2-dev header nifti/nifti2.h"
    "libxxhash-dev header xxhash.h"
    "nlohmann-json3-dev header nlohmann/json.hpp"
    "zlib1g-dev header zlib.h"
)
test_needs=(
    "catch2 header catch2/catch.hpp catch2/catch_all.hpp"
    "ccache command ccache"
    "file command file"
    "git command git"
    "libopenmpi-dev command mpicc"
    "librandom123-dev header Random123/philox.h"
    "oclgrind command oclgrind"
    "openmpi-bin command mpirun"
    "python3-dev python_header Python.h"
    "python3-venv module ensurepip"
    "zsh command zsh"
)
# Only there can a .deb be made and tested.
[[ ! -e /etc/debian_version ]] || test_needs+=("dpkg-dev command dpkg-shlibdeps")

# With paths relative to the checkout, the tests that build a copy of it find its objects in the cache.
export CCACHE_BASEDIR=$root

is_macos() {
    [[ $OSTYPE == darwin* ]]
}

has_command() {
    command -v "$1" >/dev/null
}

has_header() {
    local header condition=0
    for header; do condition+=" || __has_include(<$header>)"; done
    printf '#if !(%s)\n#error\n#endif\n' "$condition" | "${CXX:-c++}" -E -x c++ - &>/dev/null
}

has_library() {
    is_macos || [[ $("${CXX:-c++}" -print-file-name="$1" 2>/dev/null) == /* ]]
}

has_module() {
    python3 -c "import $1" &>/dev/null
}

has_python_header() {
    [[ -e $(python3 -c 'import sysconfig; print(sysconfig.get_path("include"))' 2>/dev/null)/$1 ]]
}

# Removing PoCL leaves its entry behind, so the library that it names must be there too.
has_pocl() {
    local library
    library=$(cat /etc/OpenCL/vendors/pocl.icd 2>/dev/null) && { [[ -e $library ]] || has_library "$library"; }
}

# A GPU's driver counts only if there is a GPU: container images often carry one regardless.
has_driver() {
    local node
    if is_macos || [[ -n ${OCL_ICD_VENDORS:-}${OCL_ICD_FILENAMES:-} ]] || has_pocl; then
        return 0
    fi
    for node in /dev/nvidiactl /dev/kfd /dev/dxg /dev/dri/renderD*; do
        [[ -e $node ]] && compgen -G '/etc/OpenCL/vendors/*.icd' >/dev/null && return 0
    done
    return 1
}

fail() {
    printf '%s\n' "$@" >&2
    exit 1
}

install_missing() {
    local need words missing=() apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq)
    for need; do
        read -ra words <<<"$need"
        "has_${words[1]}" "${words[@]:2}" || missing+=("${words[0]}")
    done
    ((${#missing[@]})) || return 0

    has_command apt-get ||
        fail "These are missing, by their Debian names: ${missing[*]}" \
            "Install them with your package manager. If headers are in a folder of their own, add it to CPATH."
    if ((EUID != 0)); then
        has_command sudo || fail "Ask an administrator to run: apt-get install ${missing[*]}"
        apt=(sudo "${apt[@]}")
    fi
    echo "Installing ${missing[*]}" >&2
    # One unreachable source fails the update, yet the others may have all that is needed.
    "${apt[@]}" update >&2 </dev/null || true
    "${apt[@]}" install -y --no-install-recommends "${missing[@]}" >&2 </dev/null ||
        fail "Could not install: ${missing[*]}"
}

# Shows a command's output only if it fails.
quietly() {
    local output
    output=$("$@" 2>&1 </dev/null) || fail "$output"
}

# A new build folder compiles each layer as one file, which is much faster. An existing one keeps its settings.
configure() {
    local fresh=()
    [[ -e $build/CMakeCache.txt ]] || fresh=(-G Ninja -DCMAKE_UNITY_BUILD=ON -DCMAKE_UNITY_BUILD_BATCH_SIZE=16)
    quietly cmake -S "$root" -B "$build" ${fresh[@]+"${fresh[@]}"} "$@"
}

cores() {
    nproc 2>/dev/null || getconf _NPROCESSORS_ONLN
}
