/* Random cases checked against the model: seeded in the unit tests, and steered by libFuzzer. */
#ifndef TEST_SCENARIOS_H
#define TEST_SCENARIOS_H

#include "choices.h"

/* One tensor's life, from its producer through any sequence of calls to its deleter. */
void scenario_life(choices *from);

/* Any view operations on two views of one memory, and then whether the two overlap. */
void scenario_views(choices *from);

/* One dlx_wrap_buffer, with any strides in bytes and either byte order. */
void scenario_buffer(choices *from);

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

/* Makes one view operation, which may be one that must fail, and checks its outcome. */
void change_view(dlx_view *view, choices *from);

/* Checks the answers to the questions about a well-formed view. */
void check_queries(const dlx_view *view);

#endif
