/* Text that is safe where it goes: a terminal, a shell, XML or Markdown. */
#ifndef UX_BASE_TEXT_H
#define UX_BASE_TEXT_H

#include "engine/base/arena.h"
#include "engine/base/numbers.h"

/* The length of the UTF-8 character that starts the text, or 0 if it is not a valid one. */
size_t ux_utf8_decode(const char *text, uint32_t *code_point_p);

/* C0 and C1 controls, the marks that reorder text, and the two code points that XML forbids. */
bool ux_is_control(uint32_t code);

/* Control characters and invalid UTF-8 become \xNN. The second form keeps newlines. */
const char *ux_printable(ux_arena_t *arena, const char *text);
const char *ux_printable_lines(ux_arena_t *arena, const char *text);

/* Printable, and then literal inside an XML element or attribute, or a Markdown table cell. */
const char *ux_xml_text(ux_arena_t *arena, const char *text);
const char *ux_markdown_text(ux_arena_t *arena, const char *text);

/* One word for a POSIX shell, quoted only if it needs to be. */
const char *ux_shell_word(ux_arena_t *arena, const char *text);

/* "1 table", "2 tables" */
const char *ux_counted(ux_arena_t *arena, uint64_t count, const char *noun);

/* As UCX prints them: "92", "8K", "inf"; and "0..92", or "7" for one size. */
const char *ux_size_text(ux_arena_t *arena, uint64_t size);
const char *ux_size_range_text(ux_arena_t *arena, uint64_t min, uint64_t max);

/* The names of the set bits, such as traits or flags. */
const char *ux_names_text(ux_arena_t *arena, const char *const *names, unsigned bits,
                          const char *separator);

/* To so many figures, at least three: "1.25 us". */
const char *ux_seconds_text(ux_arena_t *arena, double seconds, int digits);

#endif
