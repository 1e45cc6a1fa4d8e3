#pragma once
#include "types.h"

#ifdef __cplusplus
extern "C" {
#endif

#include "lifetime.h"
#include "buffers.h"
#include "conform.h"
#include "export.h"
#include "capsules.h"
#include "presets.h"
#include "copy.h"
#include "tables.h"
#include "views.h"
#include "axes.h"
#include "queries.h"
#include "checks.h"
#include "names.h"

#ifdef __cplusplus
}
#endif
