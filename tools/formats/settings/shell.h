/* A script while it is read, and the ways in which it gives a variable a value. */
#ifndef UX_FORMATS_SETTINGS_SHELL_H
#define UX_FORMATS_SETTINGS_SHELL_H

#include "tools/formats/settings/words.h"

/* A stretch of the script whose changes the launched program may never see. */
typedef struct ux_unseen {
    bool watching;
    const ux_source_state_t *before; /* NULL until there is a change */
    ux_word_t first;                 /* the first setting that changed; the text may be NULL */
    size_t found_count;              /* at its start */
    char closer;
} ux_unseen_t;

typedef struct ux_shell {
    ux_source_t *source;
    unsigned branches;        /* how many ifs, cases and loops are open */
    unsigned braces;          /* that are open */
    unsigned function_braces; /* those of them up to the body of a function; 0 outside any */
    unsigned guarded_braces;  /* likewise, for a group after && or || */
    bool piped;               /* it reads from the command before this one */
    bool guarded;             /* by the command before this one */
    bool is_tcl;
    bool is_run;           /* rather than sourced or pasted */
    unsigned launches;     /* unknown commands that had settings of their own */
    bool in_launch;        /* this is one of them */
    ux_word_t *unexported; /* names */
    size_t unexported_count;
    bool exports_all;
    ux_unseen_t groups[UX_SOURCE_MAX_DEPTH]; /* in parentheses or braces, which are open */
    unsigned group_count;
    ux_unseen_t aftermath; /* since the last launch, while no other program has run */
} ux_shell_t;

/* Splits NAME=VALUE or NAME+=VALUE. False for any other word. */
bool ux_shell_split(const ux_shell_t *shell, const char *word, const char **name_p,
                    const char **value_p);

/* For the rest of the script. A NULL value unsets it. */
void ux_shell_set(ux_shell_t *shell, const char *name, const char *value, unsigned line);

/* For one command only. */
void ux_shell_pass(ux_shell_t *shell, const char *name, const char *value, unsigned line);

/* A name by itself hands on the variable's present value. */
void ux_shell_hand_on(ux_shell_t *shell, const ux_word_t *name);

void ux_shell_mark_exported(ux_shell_t *shell, const char *name);

/* reach.c: which settings reach the program that a script launches. */

/* Before any variable changes. */
void ux_reach_change(ux_shell_t *shell, const char *name, unsigned line);
void ux_reach_program(ux_shell_t *shell, const ux_word_t *words, size_t count);

/* Braces make a subshell too, in a pipe or in the background. `rest` is the text after them. */
void ux_reach_open(ux_shell_t *shell, char closer);
void ux_reach_close(ux_shell_t *shell, char closer, bool is_subshell, const char *rest);

/* At the end of a script that is run, rather than sourced or pasted. */
void ux_reach_end(ux_shell_t *shell);

/* A program that neither uses UCX nor decides what runs next. */
bool ux_is_chore(const char *program);

/* All the words of a command that may be a launcher. `output` is where it writes, or NULL. */
void ux_read_arguments(ux_shell_t *shell, const ux_word_t *words, size_t count, const char *output);

/* "A=1,B=2" or "A=1;B=2". */
void ux_read_launcher_list(ux_shell_t *shell, const ux_word_t *list, char separator);

#endif
