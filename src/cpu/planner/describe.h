/* A plan in one line, for the tests, the benchmark and the debugger. dlx itself never calls this,
 * so it adds no code to a program. */
#pragma once
#include "../../base/compiler.h"
#include "../../base/text.h"
#include "../../plan/nest.h"
#include "../kernels/choice.h"
#include "../plan.h"

static void dlxi_append_field(dlxi_text *text, const char *name, int64_t value) {
    dlxi_append(text, " %s=%lld", name, (long long)value);
}

static void dlxi_append_matrix(dlxi_text *text, const dlxi_matrix_plan *plan) {
    dlxi_append(text, " kernel=%s", plan->kernel->name);
    dlxi_append_field(text, "element", plan->block.size);
    dlxi_append_field(text, "rows", plan->cuts[0].steps * plan->cuts[0].per_step);
    dlxi_append_field(text, "columns", plan->cuts[1].steps * plan->cuts[1].per_step);
    dlxi_append_field(text, "layers", plan->block.layers.count);
}

static void dlxi_append_tiled(dlxi_text *text, const dlxi_tiled_plan *plan) {
    static const char *const outputs[] = {"direct", "buffered"};
    dlxi_append(text, " kernel=%s output=%s", plan->kernel->name, outputs[plan->output]);
    dlxi_append_field(text, "element", plan->tile.size);
    dlxi_append_field(text, "unit", plan->tile.unit);
    dlxi_append_field(text, "steps", plan->steps);
    dlxi_append_field(text, "strips", plan->tile.strips);
    if (plan->prefetch.count > 0) dlxi_append_field(text, "prefetch", plan->prefetch.lead);
}

static void dlxi_append_banded(dlxi_text *text, const dlxi_banded_plan *plan) {
    dlxi_append(text, " fill=%s drain=%s", plan->fill.kernel->name,
                plan->column_streamer != NULL ? "stream_columns" : plan->drain.kernel->name);
    dlxi_append_field(text, "element", plan->size);
    dlxi_append_field(text, "height", plan->height);
    dlxi_append_field(text, "width", dlxi_steps(plan->drain.loops, plan->drain.depth));
    dlxi_append_field(text, "skew", plan->skew);
    dlxi_append_field(text, "kept", plan->kept);
}

/* Works as snprintf does. */
static inline size_t dlxi_describe_plan(char *buffer, size_t size, const dlxi_copy_plan *plan) {
    static const char *const routes[] = {"plain",  "bits",  "runs",  "listed",
                                         "matrix", "tiled", "banded"};
    dlxi_text text = dlxi_text_in(buffer, size);
    dlxi_append(&text, "route=%s", routes[plan->route]);
    switch (plan->route) {
    case DLXI_ROUTE_PLAIN: break;
    case DLXI_ROUTE_BITS: return text.length;
    case DLXI_ROUTE_RUNS: dlxi_append_field(&text, "run", plan->nest.loops[0].count); break;
    case DLXI_ROUTE_LISTED:
        dlxi_append_field(&text, "element", plan->nest.size);
        dlxi_append_field(&text, "places", plan->by.listed.places_per_step * plan->by.listed.steps);
        dlxi_append_field(&text, "main", plan->nest.loops[0].count);
        break;
    case DLXI_ROUTE_MATRIX: dlxi_append_matrix(&text, &plan->by.matrix); break;
    case DLXI_ROUTE_TILED: dlxi_append_tiled(&text, &plan->by.tiled); break;
    case DLXI_ROUTE_BANDED: dlxi_append_banded(&text, &plan->by.banded); break;
    }
    dlxi_append(&text, " stores=%s isa=%s", plan->stream ? "streaming" : "cached", plan->isa->name);
    dlxi_append_field(&text, "tasks", plan->division.tasks);
    if (plan->division.tasks > 1)
        dlxi_append_field(&text, "divided", plan->nest.loops[plan->division.loop].count);
    return text.length;
}
