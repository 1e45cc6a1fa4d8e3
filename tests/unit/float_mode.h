/* Puts the CPU into floating-point modes that a host program may have chosen. <fenv.h> reaches only
 * the rounding direction, so this writes the control registers. */
#ifndef TEST_FLOAT_MODE_H
#define TEST_FLOAT_MODE_H

#include <stdint.h>

/* 0 on a CPU whose registers are not known here. */
int unusual_float_modes(void);

/* Both return the mode as the CPU then has it: just after entering, and just before leaving. */
uint64_t enter_float_mode(int index);
uint64_t leave_float_mode(void);

#endif
