/* A walk over an array. */
#ifndef UX_BASE_EACH_H
#define UX_BASE_EACH_H

#include <stddef.h>

/* An empty array may be NULL, to which C lets nothing be added, not even zero. */
// NOLINTBEGIN(bugprone-macro-parentheses): the first argument is a name that it declares
#define UX_FOR_EACH(item, items, count) \
    for (__typeof__(&*(items)) item = (items); item != NULL && item < (items) + (count); item++)
// NOLINTEND(bugprone-macro-parentheses)

#endif
