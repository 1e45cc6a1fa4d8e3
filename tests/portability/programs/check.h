/* An assertion for programs that are built without a test library. */
#ifndef CHECK_H
#define CHECK_H

#include <stdio.h>
#include <stdlib.h>

static inline void check_at(int holds, const char *text, const char *file, int line) {
    if (holds) return;
    (void)fprintf(stderr, "%s:%d: failed: %s\n", file, line, text);
    _Exit(EXIT_FAILURE);
}

#define CHECK(condition) check_at((condition) ? 1 : 0, #condition, __FILE__, __LINE__)

#endif
