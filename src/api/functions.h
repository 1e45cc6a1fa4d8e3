#pragma once
#include "types.h"

#ifdef __cplusplus
extern "C" {
#endif

#include "lifetime.h"
#include "conform.h"
#include "presets.h"
#include "export.h"
#include "capsules.h"
#include "copy.h"
#include "views.h"
#include "queries.h"
#include "names.h"

#ifdef __cplusplus
}
#endif
