/* The test build of dlx: the implementation, with switches in place of two of its choices. */
#include "library.h"

static int forced_isa = -1;
static bool forced_large;

#define DLXI_CHOOSE_SET(best) (forced_isa < 0 ? (best) : forced_isa)
#define DLXI_AT_LEAST(amount, threshold) (forced_large || (amount) >= (threshold))
#define DLX_IMPLEMENTATION
#include "dlx.h"

int library_isa_count(void) { return dlxi_usable_sets(); }
const char *library_isa_name(int index) { return dlxi_sets[index]->name; }
void library_force_isa(int index) { forced_isa = index; }
void library_force_large(bool large) { forced_large = large; }
