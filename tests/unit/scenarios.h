/* Random cases checked against the model: seeded in the unit tests, and steered by libFuzzer. */
#ifndef TEST_SCENARIOS_H
#define TEST_SCENARIOS_H

#include "choices.h"

/* One tensor's life, from its producer through any sequence of calls to its deleter. */
void scenario_life(choices *from);

/* One dlx_copy, between views that may overlap. */
void scenario_copy(choices *from);

/* Scans for bytes other than 0 and 1, of views whose elements overlap. */
void scenario_scan(choices *from);

/* A struct with extreme fields, through every function that reads no element. */
void scenario_import(choices *from);

/* Text for the name parsers, and names written for any dtype and device. */
void scenario_names(choices *from);

/* Picks an instruction set, and whether small copies take the paths of large ones. */
void choose_copy_path(choices *from);

#endif
