/* The workflow makes MSVC include this first. The tests mark some declarations with GNU attributes,
 * which MSVC lacks and which only silence warnings. */
#define __attribute__(list)
