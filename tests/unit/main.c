/* Runs the groups of unit tests that the arguments name, or all of them. */
#include "unit.h"
#include <stdio.h>

#define LIST_GROUP(name) {#name, run_##name##_tests},
static const struct {
    const char *name;
    int (*run)(void);
} groups[] = {GROUPS(LIST_GROUP)};

static int run_group(const char *name) {
    for (size_t i = 0; i < COUNT_OF(groups); i++)
        if (strcmp(name, groups[i].name) == 0) return groups[i].run();
    (void)fprintf(stderr, "there is no group of tests named %s\n", name);
    return 1;
}

int main(int argc, char **argv) {
    int failures = 0;
    for (int i = 1; i < argc; i++) failures += run_group(argv[i]);
    for (size_t i = 0; argc <= 1 && i < COUNT_OF(groups); i++) failures += groups[i].run();
    return failures != 0;
}
