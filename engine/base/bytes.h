/* Sizes as people write them. Unlike UCX's own grammar, this lets nothing doubtful through. */
#ifndef UX_BASE_BYTES_H
#define UX_BASE_BYTES_H

#include "engine/base/arena.h"
#include "engine/base/numbers.h"

/* "4096", "8k", "1.5M", "2GiB" or "inf"; units are powers of 1024. False unless it is whole bytes.
 */
bool ux_bytes_parse(const char *text, uint64_t *size);

/* "64", "1..64", "1M..inf", "1M.." or "..8k". False unless it is a range of at least one size. */
bool ux_size_range_parse(ux_arena_t *arena, const char *text, uint64_t *min_p, uint64_t *max_p);

/* As UCX prints them: "92", "2K", "inf" or "auto". Returns the text after it, or NULL. */
const char *ux_scan_size(const char *text, uint64_t *size);

/* The same for "0..92", or "7" for one size. */
const char *ux_scan_size_range(const char *text, uint64_t *min, uint64_t *max);

/* For qsort, on uint64_t. */
int ux_compare_sizes(const void *first, const void *second);

#endif
