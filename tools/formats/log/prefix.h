/* What launchers, terminals and UCX itself put around the text of a line. */
#ifndef UX_FORMATS_LOG_PREFIX_H
#define UX_FORMATS_LOG_PREFIX_H

#include "tools/formats/files/record.h"

#include <stdint.h>

/* The parts of a prefix that say who wrote the line. */
enum {
    UX_PREFIX_MPIRUN = 1,
    UX_PREFIX_WORKER = 2, /* Ray's, vLLM's or kubectl's tag */
    UX_PREFIX_PROCESS = 4,
    UX_PREFIX_HOST = 8 /* the process has the bracket that opens it */
};

/* Who wrote a line, as far as its prefix tells. */
typedef struct ux_writer {
    char process[160]; /* "rank 2 node1:4242"; empty if the line does not say */
    size_t length;
    size_t tag_length; /* of what comes before UCX's own part of that, if it has one */
    uint64_t thread;   /* a hash of its name; 0 without UCX's own prefix */
    unsigned parts;
    bool has_level; /* "UCX  INFO" */
    char level;     /* its first letter */
    bool cut;       /* another line broke into this one, so that its end is missing */
    bool restarted; /* another line's torn prefix came first */
    bool restamped; /* two times in UCX's form, of which the first is a logger's or a torn line's */
} ux_writer_t;

/* Removes colour codes and byte-order marks, and makes all blanks spaces. Returns the length. */
size_t ux_clean_line(char *line, size_t length);

/* The text after the "job.log:" or "job.log-" that grep puts before a line, or NULL. */
char *ux_skip_file_name(char *text);

/* Returns the text after the prefix. `sender` is that of the record that held the line. */
char *ux_strip_prefix(char *line, const ux_sender_t *sender, ux_writer_t *writer);

/* Gives a line that UCX's own prefix starts the tag of the line that it broke into. */
void ux_inherit_tag(ux_writer_t *writer, const ux_writer_t *broken);

/* Where another line starts inside this text, because two processes wrote at once; else NULL. */
char *ux_find_intruder(char *text);

/* Where the last part of UCX's prefix, ":0]", lies inside the text before a table's; or NULL. */
char *ux_find_prefix_end(char *text);

#endif
