/* A libFuzzer target: the fuzzer's bytes make the choices of SCENARIO, from tests/unit/. */
#include "scenarios.h"
#include <stdio.h>
#include <stdlib.h>

void requirement_failed(const char *file, int line, const char *text) {
    fprintf(stderr, "%s:%d: %s\n", file, line, text);
    abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    choices from = {.bytes = bytes, .size = size};
    SCENARIO(&from);
    return 0;
}
