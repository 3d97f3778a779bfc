/* Settings that make UCX choose a protocol other than its own choice. */
#ifndef UX_POLICIES_LEVERS_H
#define UX_POLICIES_LEVERS_H

/* The two values by which a lever pushes a threshold to either end. */
#define UX_LEVER_ALWAYS "0"
#define UX_LEVER_NEVER "inf"

/*
 * Each is NAME=VALUE words with spaces between them. The simplest come first, and NULL last. What
 * one does is found by asking UCX, so a release may ignore or refuse it.
 */
extern const char *const ux_levers[];

#endif
