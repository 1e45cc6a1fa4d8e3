# shellcheck shell=bash
# find_toolkit sets CUDA_INCLUDE and CUDA_LIBRARIES, or fails where there is no CUDA toolkit.
find_toolkit() {
    local folder nvcc
    nvcc=$(readlink -f "$(command -v nvcc)" 2>/dev/null || true)
    for folder in "${CUDA_PATH:-}" "${CUDA_HOME:-}" /usr/local/cuda "${nvcc%/bin/nvcc}" /usr; do
        [ -n "$folder" ] && [ -e "$folder/include/cuda_runtime_api.h" ] || continue
        CUDA_INCLUDE=$folder/include
        CUDA_LIBRARIES=$folder/lib64
        [ -e "$CUDA_LIBRARIES/libcudart.so" ] || CUDA_LIBRARIES=$folder/lib
        PATH=$PATH:$folder/bin
        return 0
    done
    return 1
}
