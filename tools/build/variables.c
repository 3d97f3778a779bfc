/*
 * A program that the build runs: it indexes this folder's rows, and prints the catalogue as
 * constant C data. Indexing at every start would take longer than all the rest of a prediction.
 *
 * The initialisers name no fields, so a field added to one of these types fails the build until it
 * is printed here too.
 */
#include "engine/settings/catalogue.h"
#include "policies/variables/rows.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static ux_catalogue_t catalogue;

static void print_text(const char *text)
{
    if (text == NULL) {
        fputs("0, ", stdout);
        return;
    }
    putchar('"');
    for (const unsigned char *byte = (const unsigned char *)text; *byte; byte++) {
        printf(isprint(*byte) && !strchr("\"\\?", *byte) ? "%c" : "\\%03o", *byte);
    }
    fputs("\", ", stdout);
}

static void print_choices(const ux_choice_t *choices)
{
    if (choices != NULL) {
        fputs("(const ux_choice_t[]){", stdout);
        for (; choices->name != NULL; choices++) {
            putchar('{');
            print_text(choices->name);
            printf("%" PRIu32 "U}, ", choices->lacking);
        }
    }
    fputs(choices != NULL ? "{0}}, " : "0, ", stdout);
}

static void print_keys(const char *const *keys)
{
    if (keys != NULL) {
        fputs("(const char *const[]){", stdout);
        for (; *keys != NULL; keys++) {
            print_text(*keys);
        }
    }
    fputs(keys != NULL ? "0}, " : "0, ", stdout);
}

static void print_param(size_t number, const ux_param_t *param)
{
    printf("static const ux_param_t param%zu = {", number);
    print_text(param->name);
    print_text(param->default_text);
    printf("%d, %d, ", (int)param->type, (int)param->shape);
    print_choices(param->choices);
    print_keys(param->keys);
    print_text(param->alias);
    printf("%d, %uU, %" PRIu32 "U};\n", param->alias_wins, param->affects, param->lacking);
}

/* Its family has been spelled out into variables, and is left behind. */
static void print_group(size_t number, const ux_group_t *group)
{
    printf("static const ux_group_t group%zu = {", number);
    print_text(group->name);
    print_text(group->prefix);
    printf("0, %d, %d, %" PRIu32 "U};\n", (int)group->on_refusal, group->reads_caller_prefix,
           group->lacking);
}

/* What variables share is printed once, and numbered after the first of them that has it. */
typedef struct firsts {
    size_t param, group;
} firsts_t;

static firsts_t firsts_of(const ux_variable_t *variable)
{
    firsts_t firsts = {0};
    while (catalogue.variables[firsts.param].param != variable->param) {
        firsts.param++;
    }
    while (catalogue.variables[firsts.group].group != variable->group) {
        firsts.group++;
    }
    return firsts;
}

static void print_shared_parts(void)
{
    for (size_t i = 0; i < catalogue.variable_count; i++) {
        const ux_variable_t *variable = &catalogue.variables[i];
        const firsts_t firsts = firsts_of(variable);
        if (firsts.param == i) {
            print_param(i, variable->param);
        }
        if (firsts.group == i) {
            print_group(i, variable->group);
        }
    }
}

static void print_variable(const ux_variable_t *variable)
{
    const firsts_t firsts = firsts_of(variable);
    printf("{all.names + %td, &param%zu, &group%zu, ", variable->name - catalogue.names,
           firsts.param, firsts.group);
    print_text(variable->default_text);
    printf("all.values + %td, %" PRIu32 "U},\n", variable->defaults - catalogue.values,
           variable->releases);
}

static void print_spelling(const ux_spelling_t *spelling)
{
    printf("{all.names + %td, %d, %d, %d, %d, %d, %d},\n", spelling->name - catalogue.names,
           spelling->variable, spelling->next, spelling->length, spelling->rank, spelling->is_alias,
           spelling->has_namesake);
}

static void print_catalogue(void)
{
    printf("static const ux_catalogue_t all = {%zu, %zu, %zu, %zu, {\n", catalogue.variable_count,
           catalogue.spelling_count, catalogue.value_count, catalogue.names_size);
    for (size_t i = 0; i < UX_COUNT(catalogue.buckets); i++) {
        printf("%d,", catalogue.buckets[i]);
    }
    puts("}, {");
    for (size_t i = 0; i < catalogue.variable_count; i++) {
        print_variable(&catalogue.variables[i]);
    }
    puts("}, {{0},");
    for (size_t i = 1; i < catalogue.spelling_count; i++) {
        print_spelling(&catalogue.spellings[i]);
    }
    puts("}, {");
    for (size_t i = 0; i < catalogue.value_count; i++) {
        printf("{%" PRIu64 "U},", catalogue.values[i].integer);
    }
    puts("},");
    for (size_t i = 0; i < catalogue.names_size; i += strlen(catalogue.names + i) + 1) {
        printf("\"%s\\0\"\n", catalogue.names + i);
    }
    puts("};");
}

int main(void)
{
    ux_catalogue_add(&catalogue, ux_library_groups);
    ux_catalogue_add(&catalogue, ux_host_groups);
    ux_catalogue_add(&catalogue, ux_rdma_groups);
    ux_catalogue_add(&catalogue, ux_gpu_groups);

    puts("#include \"policies/variables/variables.h\"");
    print_shared_parts();
    print_catalogue();
    puts("const ux_catalogue_t *ux_variables(void) { return &all; }");
    return fflush(stdout) != 0 || ferror(stdout);
}
