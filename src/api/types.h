#pragma once
#include "config.h"
#include "errors.h"
#include "codes.h"
#include "tensors.h"
#include "needs.h"
#include "env.h"
