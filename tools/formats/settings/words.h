/* Splits shell text into commands and words, and expands what needs nothing to be run. */
#ifndef UX_FORMATS_SETTINGS_WORDS_H
#define UX_FORMATS_SETTINGS_WORDS_H

#include "tools/formats/settings/source.h"

typedef struct ux_word {
    const char *text;
    unsigned line;
} ux_word_t;

typedef struct ux_shell_command {
    ux_word_t *words; /* without redirections */
    size_t count;
    const char *output;   /* the file that it writes to, or NULL */
    const char *here_end; /* the line that ends its here-document, or NULL */
    bool guards_next;     /* it ends with && or || */
    bool on_failure;      /* with || */
    bool pipes, detaches, ends_line;
    bool opens, closes; /* it ends with '(' or ')' */
    ux_word_t comment;  /* from its '#'; the text may be NULL */
} ux_shell_command_t;

/* Set the first three members. */
typedef struct ux_lexer {
    ux_source_t *source;
    const char *at;
    unsigned line;
    bool moved;
} ux_lexer_t;

/* A command that no shell splits: the list of a Dockerfile or a manifest. */
void ux_read_command(ux_source_t *source, const ux_word_t *words, size_t count);

/* False at the end of the text, or once the source has failed. */
bool ux_next_command(ux_lexer_t *lexer, ux_shell_command_t *command);

/* The lines up to the one that holds only `end`, which is skipped. */
const char *ux_take_here_document(ux_lexer_t *lexer, const char *end);

/* One value in which spaces and the shell's operators are text, and quotes are still quotes. */
const char *ux_expand_value(ux_source_t *source, const char *text, unsigned line);

#endif
