/* Looking figures up in a parsed dump. */
#include "engine/base/bytes.h"
#include "tools/formats/machine/text/dump.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const ux_dump_block_t *find_block(const ux_dump_t *dump, const char *name, bool is_domain)
{
    for (size_t i = 0; i < dump->count; i++) {
        const ux_dump_block_t *block = &dump->blocks[i];
        if ((block->device == NULL) == is_domain &&
            strcmp(*block->name != '\0' ? block->name : ux_dump_text(block, "component"), name) ==
                0) {
            return block;
        }
    }
    return NULL;
}

const ux_dump_block_t *ux_dump_domain(const ux_dump_t *dump, const char *name)
{
    return find_block(dump, name, true);
}

const ux_dump_block_t *ux_dump_iface(const ux_dump_t *dump, const char *transport)
{
    return find_block(dump, transport, false);
}

const char *ux_dump_text(const ux_dump_block_t *block, const char *key)
{
    for (size_t i = 0; block != NULL && i < block->entry_count; i++) {
        if (strcmp(block->entries[i].key, key) == 0) {
            return block->entries[i].value;
        }
    }
    return "";
}

static double read_number(const char *text)
{
    const double largest = 1e18;
    char *end;
    text += strspn(text, "<= ");
    const double number = strtod(text, &end);
    uint64_t size;
    const char *after_size = ux_scan_size(text, &size);
    if (end == text || !(number >= 0)) {
        return -1;
    }
    return fmin(after_size != NULL && after_size > end ? (double)size : number, largest);
}

double ux_dump_number(const ux_dump_block_t *block, const char *key)
{
    return read_number(ux_dump_text(block, key));
}

double ux_dump_bandwidth(const ux_dump_block_t *block)
{
    /* "SHARED/ppn + DEDICATED MB/sec", or once only a total. Without the unit it was cut short. */
    const char *text = ux_dump_text(block, "bandwidth"), *plus = strchr(text, '+');
    if (strstr(text, "MB") == NULL) {
        return -1;
    }
    return read_number(text) + (plus != NULL ? fmax(read_number(plus + 1), 0) : 0);
}

bool ux_dump_memory_has(const ux_dump_block_t *domain, const char *type, const char *ability)
{
    /* "host (access,reg), cuda (reg)" */
    bool in_type = false;
    const char *word = ux_dump_text(domain, "memory types");
    while (*(word += strspn(word, " ,()")) != '\0') {
        const size_t length = strcspn(word, " ,()");
        const bool is_type = word[length] == ' ';
        const char *rest = ux_after_prefix(word, is_type ? type : ability);
        if (is_type) {
            in_type = rest == word + length;
        } else if (in_type && rest == word + length) {
            return true;
        }
        word += length;
    }
    return false;
}
