# shellcheck shell=bash
# Builds with the C compiler alone, for `run` and `run-gpu`. Source it from the project's root.
source tests/cuda/toolkit.sh

CC=${CC:-cc}
WARNINGS=(-Wall -Wextra -Wpedantic -Werror)
QUICK=-DDLX_NO_SIMD # the CPU's vector kernels take long to compile, and have tests of their own

# build_standin FOLDER FLAG...: FOLDER/libstandin.so
build_standin() {
    mkdir -p "$1"
    "$CC" -std=c99 "${WARNINGS[@]}" -O1 -shared -fPIC -pthread "${@:2}" tests/cuda/standin/*.c \
        -o "$1/libstandin.so"
}

# compile_tests FOLDER FLAG...: FOLDER/tests.o
compile_tests() {
    local sources=(tests/cuda/{allocators,buffers,harness,random_views}.c tests/cuda/test_*.c)
    "$CC" -std=c99 "${WARNINGS[@]}" -I. "${@:2}" -r -nostdlib "${sources[@]}" -o "$1/tests.o"
}

# link_suite FOLDER FLAG...: FOLDER/suite. The flags end with the runtime. A dlx_cuda.h in FOLDER
# takes the place of the real one.
link_suite() {
    "$CC" -std=c99 -pthread $QUICK "-I$1" -I. tests/cuda/implementation.c "$1/tests.o" \
        "${@:2}" -o "$1/suite"
}

# build_for_python FOLDER FLAG...: both headers as a library for tests/cuda/python.
build_for_python() {
    "$CC" -std=c99 "${WARNINGS[@]}" -shared -fPIC $QUICK -DDLX_API= -I. \
        -include tests/support/library.c -x c dlx_cuda.h -x none "${@:2}" -o "$1/libdlx_cuda.so"
    export DLX_TEST_LIBRARY=$1/libdlx_cuda.so PYTHONPATH=$PWD/tests/python
    export PYTHONDONTWRITEBYTECODE=1
}
