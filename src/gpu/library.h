/* Binding a driver's functions at run time. */
#ifndef LK_GPU_LIBRARY_H
#define LK_GPU_LIBRARY_H

#include "core/status.h"

/* A driver's functions are listed once, as X(result, name, suffix of its symbol, parameters).
 * These two turn the list into the members of a table and into the symbols that fill it. */
// NOLINTNEXTLINE(bugprone-macro-parentheses): a declaration
#define LK_LIBRARY_MEMBER(result, name, suffix, parameters) result(*name) parameters;
#define LK_LIBRARY_SYMBOL(result, name, suffix, parameters) #name #suffix,

/* Loads `file` for good and stores the address of each of `symbols`, which end with null, in
 * `table`. A failure is LK_ERROR_UNAVAILABLE, with the loader's own words. */
lk_status lk_library_load(const char *file, const char *const *symbols, void *table);

#endif
