/* Stands in for the calls that make a context, and records its features, estimates and settings. */
#include "tools/live/trace/preload/contexts.h"

#include "engine/base/text.h"
#include "tools/live/trace/preload/objects.h"
#include "tools/live/trace/preload/place.h"
#include "tools/live/trace/preload/save.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *descriptions[UX_TRACE_MAX_CONTEXTS + 1];

const char *ux_context_description(unsigned position)
{
    return __atomic_load_n(&descriptions[position], __ATOMIC_ACQUIRE);
}

/* The text as it stands between the quotes of a JSON string. */
static void put_escaped(FILE *stream, const char *text)
{
    while (*text) {
        uint32_t code;
        const size_t length = ux_utf8_decode(text, &code);
        if (length == 0 || code < ' ' || code == '"' || code == '\\') {
            fprintf(stream, "\\u%04x", length == 0 ? 0xfffd : code);
        } else {
            fwrite(text, 1, length, stream);
        }
        text += UX_MAX(length, 1);
    }
}

static void put_member(FILE *stream, const char *key, const char *text)
{
    if (text) {
        fprintf(stream, ", \"%s\": \"", key);
        put_escaped(stream, text);
        fputc('"', stream);
    }
}

/* Only the variables that this context reads: nothing else of the environment is recorded. */
static void put_settings(FILE *stream, const char *prefix)
{
    const size_t length = prefix ? strlen(prefix) : 0;
    const char *separator = "";
    fputs(", \"settings\": [", stream);
    for (char *const *entry = environ; entry && *entry; entry++) {
        const bool prefixed = prefix && strncmp(*entry, prefix, length) == 0 &&
                              strncmp(*entry + length, "_UCX_", strlen("_UCX_")) == 0;
        if (prefixed || strncmp(*entry, "UCX_", strlen("UCX_")) == 0) {
            fprintf(stream, "%s\"", separator);
            put_escaped(stream, *entry);
            fputc('"', stream);
            separator = ", ";
        }
    }
    fputc(']', stream);
}

/* NULL without memory. */
static char *describe_place(void)
{
    char *text = NULL;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    if (stream) {
        ux_put_place(stream);
        fclose(stream);
    }
    return text;
}

static char *describe(const ux_ucp_params_t *params, const ux_object_t *config, const char *place)
{
    char *text = NULL;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    if (!stream) {
        return NULL;
    }
    const uint64_t given = params->field_mask;
    const char *separator = "";
    fputs("{\"features\": [", stream);
    for (unsigned bit = 0; (given & UX_UCP_PARAM_FEATURES) && ux_feature_names[bit]; bit++) {
        if (params->features & UX_BIT(bit)) {
            fprintf(stream, "%s\"%s\"", separator, ux_feature_names[bit]);
            separator = ", ";
        }
    }
    fprintf(stream, "], \"num_eps\": %zu, \"ppn\": %zu, \"node_local_id\": %zu",
            given & UX_UCP_PARAM_NUM_EPS ? params->estimated_num_eps : 1,
            given & UX_UCP_PARAM_NUM_PPN ? params->estimated_num_ppn : 1,
            given & UX_UCP_PARAM_NODE_LOCAL_ID ? params->node_local_id : 0);
    fprintf(stream, ", \"gives_num_eps\": %s, \"gives_ppn\": %s",
            given & UX_UCP_PARAM_NUM_EPS ? "true" : "false",
            given & UX_UCP_PARAM_NUM_PPN ? "true" : "false");
    fputs(given & UX_UCP_PARAM_NODE_LOCAL_ID ? ", \"gives_node_local_id\": true" : "", stream);
    put_member(stream, "ucx", ux_real.ucp_get_version_string());
    put_member(stream, "name", given & UX_UCP_PARAM_NAME ? params->name : NULL);
    put_member(stream, "prefix", config ? config->prefix : NULL);
    put_settings(stream, config ? config->prefix : NULL);
    fprintf(stream, ", \"modified\": [%s]%s}", config && config->modified ? config->modified : "",
            place ? place : "");
    fclose(stream);
    return text;
}

/* Takes the description over. Contexts that are alike share one, which bounds the memory. */
static unsigned remember(char *description)
{
    for (unsigned i = 0; description && i < UX_TRACE_MAX_CONTEXTS; i++) {
        if (!descriptions[i]) {
            __atomic_store_n(&descriptions[i], description, __ATOMIC_RELEASE);
            return i;
        }
        if (strcmp(descriptions[i], description) == 0) {
            free(description);
            return i;
        }
    }
    free(description);
    return UX_TRACE_NO_CONTEXT;
}

ucs_status_t ucp_config_read(const char *prefix, const char *file, void **config_p)
{
    ux_real_bind();
    const ucs_status_t status = ux_real.ucp_config_read(prefix, file, config_p);
    if (status == UCS_OK) {
        ux_objects_lock();
        ux_object_t *config = ux_object_add((uintptr_t)*config_p);
        if (config && prefix && *prefix) {
            config->prefix = strdup(prefix);
        }
        ux_objects_unlock();
    }
    return status;
}

static void add_modification(ux_object_t *config, const char *name, const char *value)
{
    char *list = NULL;
    size_t size;
    FILE *stream = open_memstream(&list, &size);
    if (!stream) {
        return;
    }
    if (config->modified) {
        fprintf(stream, "%s, ", config->modified);
    }
    fputs("\"UCX_", stream);
    put_escaped(stream, name);
    fputc('=', stream);
    put_escaped(stream, value);
    fputc('"', stream);
    fclose(stream);
    free(config->modified);
    config->modified = list;
}

ucs_status_t ucp_config_modify(void *handle, const char *name, const char *value)
{
    ux_real_bind();
    const ucs_status_t status = ux_real.ucp_config_modify(handle, name, value);
    ux_objects_lock();
    ux_object_t *config = ux_object_find((uintptr_t)handle);
    if (config && status == UCS_OK) {
        add_modification(config, name, value);
    }
    ux_objects_unlock();
    return status;
}

static void forget(const void *handle)
{
    ux_real_bind();
    ux_objects_lock();
    ux_object_forget((uintptr_t)handle);
    ux_objects_unlock();
}

void ucp_config_release(void *handle)
{
    forget(handle);
    ux_real.ucp_config_release(handle);
}

ucs_status_t ucp_init_version(unsigned major, unsigned minor, const ux_ucp_params_t *params,
                              const void *config, void **context_p)
{
    ux_real_bind();
    const ucs_status_t status = ux_real.ucp_init_version(major, minor, params, config, context_p);
    if (status != UCS_OK) {
        return status;
    }
    ux_ucp_context_attr_t attr = {.field_mask = UX_UCP_CONTEXT_MEMORY_TYPES};
    ux_real.ucp_context_query(*context_p, &attr);
    char *place = describe_place();

    ux_objects_lock();
    ux_object_t *context = ux_object_add((uintptr_t)*context_p);
    if (context) {
        context->context_handle = *context_p;
        context->context = remember(describe(params, ux_object_find((uintptr_t)config), place));
        context->host_only = attr.memory_types <= UX_BIT(UX_MEM_HOST);
    }
    ux_objects_unlock();
    free(place);
    ux_trace_context_opened();
    return status;
}

void ucp_cleanup(void *context)
{
    forget(context);
    ux_trace_context_closed();
    ux_real.ucp_cleanup(context);
}
