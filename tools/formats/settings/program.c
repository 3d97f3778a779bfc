/* Lua module files, and Python and TOML, which set variables in much the same words. */
#include "tools/formats/settings/clues.h"

#include <ctype.h>
#include <string.h>

typedef enum kind {
    END,
    STRING,
    WORD, /* a name, with its dots, or a number */
    SIGN
} kind_t;

typedef struct token {
    kind_t kind;
    const char *text;
    unsigned line;
    bool starts_statement, is_indented; /* it is the first of its line, outside any bracket */
} token_t;

typedef struct scanner {
    ux_source_t *source;
    const char *at;
    unsigned line;
    unsigned brackets; /* that are open */
    token_t token;     /* the next one to be used */
} scanner_t;

/* Returns the text up to the closer, and steps past that. */
static const char *take_until(scanner_t *scanner, size_t opener_length, const char *closer)
{
    const char *start = scanner->at + opener_length, *end = start;
    const bool is_quote = strlen(closer) == 1 && *closer != '\n';
    for (; *end != '\0' && !ux_starts_with(end, closer); end++) {
        end += is_quote && *end == '\\' && end[1] != '\0';
        scanner->line += *end == '\n';
    }
    scanner->at = end + (*end != '\0' && *closer != '\n' ? strlen(closer) : 0);
    return ux_strndup(scanner->source->arena, start, (size_t)(end - start));
}

static bool is_at(const scanner_t *scanner, const char *text)
{
    return ux_starts_with(scanner->at, text);
}

static void skip_space_and_comments(scanner_t *scanner)
{
    for (;;) {
        if (isspace((unsigned char)*scanner->at)) {
            scanner->line += *scanner->at++ == '\n';
        } else if (is_at(scanner, "--[[")) {
            take_until(scanner, 0, "]]");
        } else if (is_at(scanner, "--") || is_at(scanner, "#")) {
            take_until(scanner, 0, "\n");
        } else {
            return;
        }
    }
}

/* Returns the current token, and scans the one after it. */
static token_t take(scanner_t *scanner)
{
    static const char *const quotes[][2] = {{"\"\"\"", "\"\"\""}, {"'''", "'''"}, {"\"", "\""},
                                            {"'", "'"},           {"[[", "]]"},   {"[==[", "]==]"}};
    const token_t taken = scanner->token;
    const unsigned last_line = scanner->line;
    skip_space_and_comments(scanner);
    const unsigned line = scanner->line;
    const bool starts = (line > last_line || taken.text == NULL) && scanner->brackets == 0;
    const bool is_indented = starts && taken.text != NULL && scanner->at[-1] != '\n';
    for (size_t i = 0; i < UX_COUNT(quotes); i++) {
        if (is_at(scanner, quotes[i][0])) {
            const char *text = take_until(scanner, strlen(quotes[i][0]), quotes[i][1]);
            scanner->token = (token_t){STRING, text, line, starts, is_indented};
            return taken;
        }
    }
    const char *at = scanner->at;
    size_t length = strspn(at, UX_NAME_CHARACTERS);
    while (length > 0 && at[length] == '.' && isalnum((unsigned char)at[length + 1])) {
        length += 1 + strspn(at + length + 1, UX_NAME_CHARACTERS);
    }
    const kind_t kind = *at == '\0' ? END : length > 0 ? WORD : SIGN;
    length += kind != SIGN ? 0 : is_at(scanner, "..") || is_at(scanner, "==") ? 2 : 1;
    scanner->token =
        (token_t){kind, ux_strndup(scanner->source->arena, at, length), line, starts, is_indented};
    scanner->at += length;
    scanner->brackets += kind == SIGN && strchr("([{", *at) != NULL;
    scanner->brackets -= kind == SIGN && strchr(")]}", *at) != NULL && scanner->brackets > 0;
    return taken;
}

static bool sees(const scanner_t *scanner, const char *sign)
{
    return scanner->token.kind == SIGN && strcmp(scanner->token.text, sign) == 0;
}

static bool skip(scanner_t *scanner, const char *sign)
{
    return sees(scanner, sign) && take(scanner).kind == SIGN;
}

static const char *read_value(scanner_t *scanner);

static const char *read_term(scanner_t *scanner)
{
    ux_source_t *source = scanner->source;
    const token_t token = take(scanner);
    if (token.kind == STRING || isdigit((unsigned char)*token.text)) {
        /* Escapes, EasyBuild's templates, and 1_000. */
        const bool is_plain = strpbrk(token.text, token.kind == STRING ? "\\\n" : "_") == NULL &&
                              strstr(token.text, "%(") == NULL;
        return is_plain ? token.text : ux_source_unknown(source, "an escape or a template", 99);
    }
    if (strcmp(token.text, "(") == 0 && ux_source_descend(source, token.line)) {
        const char *inside = read_value(scanner);
        source->depth--;
        return skip(scanner, ")") ? inside : ux_source_unknown(source, "an expression", 99);
    }
    if (ux_is_one_of(token.text, UX_WORDS("true", "false"))) {
        return token.text;
    }
    if (strcmp(token.text, "f") == 0 && scanner->token.kind == STRING) {
        const char *text = take(scanner).text;
        return strchr(text, '{') != NULL ? ux_source_unknown(source, text, strlen(text)) : text;
    }
    const bool is_call = sees(scanner, "(") || sees(scanner, "[");
    const char *value = is_call ? NULL : ux_source_lookup(source, token.text);
    const char *shown = ux_format(source->arena, is_call ? "%s(...)" : "%s", token.text);
    return value != NULL ? value : ux_source_unknown(source, shown, strlen(shown));
}

/* Strings, numbers and known names, joined. Whatever else follows on the line makes it unknown. */
static const char *read_value(scanner_t *scanner)
{
    ux_source_t *source = scanner->source;
    ux_strings_t parts = {0};
    unsigned line;
    bool literal; /* two in a row are one, on one line or within brackets */
    do {
        line = scanner->token.line;
        literal = scanner->token.kind == STRING;
        ux_strings_add(source->arena, &parts, read_term(scanner));
    } while (ux_source_spend(source, line, strlen(parts.items[parts.count - 1])) &&
             (skip(scanner, "..") || skip(scanner, "+") ||
              (literal && scanner->token.kind == STRING &&
               (scanner->brackets > 0 || scanner->token.line == line))));
    const token_t *next = &scanner->token;
    if (!next->starts_statement && next->kind != END && strchr(",);}", *next->text) == NULL &&
        strcmp(next->text, "end") != 0) {
        ux_strings_add(source->arena, &parts, ux_source_unknown(source, "an expression", 99));
    }
    return ux_strings_join(source->arena, &parts, "");
}

/* The arguments of Lmod's append_path and prepend_path, after the name. */
static void extend_list(scanner_t *scanner, const token_t *name, bool appends)
{
    ux_source_t *source = scanner->source;
    const char *old = ux_source_lookup(source, name->text), *value = read_value(scanner);
    const char *separator = skip(scanner, ",") ? read_value(scanner) : ":";
    if (old != NULL && ux_source_spend(source, name->line, strlen(old))) {
        value = ux_format(source->arena, "%s%s%s", appends ? old : value, separator,
                          appends ? value : old);
    }
    ux_source_pass(source, name->text, NULL, name->line); /* or it would count as given twice */
    ux_source_set(source, name->text, value, name->line);
}

/* After a name that is followed by an opening bracket. */
static void read_call(scanner_t *scanner, const char *function, bool deleted)
{
    static const char *const setters[] = {"setenv", "pushenv", "putenv", "setdefault", NULL};
    ux_source_t *source = scanner->source;
    if (scanner->token.kind != STRING) {
        if (ux_is_one_of(function, UX_WORDS("os.environ.pop", "os.environ.clear", "os.unsetenv",
                                            "unsetenv")) ||
            (deleted && strstr(function, "environ") != NULL)) {
            ux_source_note(
                source, NULL, scanner->token.line,
                "this removes variables in a way that is not understood, so all are kept");
        }
        return;
    }
    const token_t name = take(scanner);
    const char *dot = strrchr(function, '.');
    function = dot != NULL ? dot + 1 : function;
    const bool indexed = skip(scanner, "]"), appends = strcmp(function, "append_path") == 0;
    if (deleted || strcmp(function, "unsetenv") == 0 || strcmp(function, "pop") == 0) {
        ux_source_set(source, name.text, NULL, name.line);
    } else if ((appends || strcmp(function, "prepend_path") == 0) && skip(scanner, ",")) {
        extend_list(scanner, &name, appends);
    } else if (strcmp(function, "remove_path") == 0 ||
               (indexed && sees(scanner, "+") && *scanner->at == '=')) {
        ux_source_set(source, name.text, ux_source_unknown(source, "an expression", 99), name.line);
    } else if (indexed ? skip(scanner, "=")
                       : ux_name_index(setters, function) >= 0 && skip(scanner, ",")) {
        const char *value = read_value(scanner);
        if (strcmp(function, "setdefault") != 0 || ux_source_lookup(source, name.text) == NULL) {
            ux_source_set(source, name.text, value, name.line);
        }
    }
}

/* Nothing tells whether a block runs. EasyBuild's paths lie under a prefix that is not known. */
static bool is_doubtful(const token_t *first)
{
    return first->is_indented ||
           ux_is_one_of(first->text, UX_WORDS("if", "elif", "elseif", "else", "for", "while", "def",
                                              "function", "except", "modextrapaths"));
}

static void read_caller(ux_source_t *source, const token_t *token, bool names_ucx)
{
    const bool is_dask = names_ucx && strstr(token->text, "LocalCUDACluster") != NULL;
    if (is_dask || strstr(token->text, "NixlConnector") || strstr(token->text, "nixl_agent")) {
        ux_clue(source, UX_TOPIC_CALLER, is_dask ? "ucxx" : "nixl", token->line,
                "the program names %s", is_dask ? "LocalCUDACluster" : "NIXL")
            ->assumed = true;
        source->role.is_process = true;
    }
    if (names_ucx && ux_is_one_of(token->text, UX_WORDS("enable_nvlink", "enable_infiniband",
                                                        "enable_tcp_over_ucx"))) {
        ux_note_dask_transports(source, token->text, token->line);
    }
}

/* TOML's tables may be for several processes. */
static void note_second_table(ux_source_t *source, const token_t *key, unsigned table,
                              unsigned *first_p)
{
    if (ux_is_setting(key->text) && *first_p != 0 && *first_p != table) {
        ux_source_note(source, NULL, key->line,
                       "several tables have settings; all are taken together");
    }
    *first_p = ux_is_setting(key->text) ? table : *first_p;
}

/* In a program, NAME = VALUE sets only a variable of its own. */
static void read_statements(ux_source_t *source, const char *text, bool is_toml)
{
    scanner_t scanner = {.source = source, .at = text, .line = 1};
    take(&scanner);
    const unsigned outer_doubt = source->doubt;
    const bool names_ucx = strstr(text, "\"ucx") != NULL || strstr(text, "'ucx") != NULL;
    unsigned table = 0, first_table = 0;
    bool is_argument = false, deletes = false, is_in_block = false;
    while (scanner.token.kind != END && source->status == UX_OK) {
        const token_t token = take(&scanner);
        const bool is_keyword = is_argument || is_toml;
        if (token.starts_statement) {
            is_in_block = !is_toml && is_doubtful(&token);
            table = is_toml && *token.text == '[' ? token.line : table;
            deletes = false;
        }
        source->doubt = is_in_block ? token.line : outer_doubt;
        deletes |= token.kind == WORD && strcmp(token.text, "del") == 0;
        is_argument = token.kind == SIGN && strchr("(,", *token.text) != NULL;
        read_caller(source, &token, names_ucx);
        if (token.kind == WORD && !is_toml &&
            (skip(&scanner, "(") || skip(&scanner, "{") || skip(&scanner, "["))) {
            is_argument = scanner.token.kind == WORD;
            read_call(&scanner, token.text, deletes);
        } else if ((token.kind == WORD || (token.kind == STRING && is_toml)) &&
                   skip(&scanner, "=")) {
            note_second_table(source, &token, table, &first_table);
            /* As in dict(os.environ, UCX_TLS="rc"). */
            (is_keyword ? ux_source_pass : ux_source_define)(source, token.text,
                                                             read_value(&scanner), token.line);
        } else if (token.kind == STRING && skip(&scanner, ":")) {
            ux_source_pass(source, token.text, read_value(&scanner), token.line);
        } else if (token.kind == WORD && scanner.token.kind == SIGN && *scanner.at == '=' &&
                   strchr("+-*/|%", *scanner.token.text) != NULL) {
            ux_source_define(source, token.text, ux_source_unknown(source, token.text, 99),
                             token.line);
        }
    }
    source->doubt = outer_doubt;
}

void ux_read_program(ux_source_t *source, const char *text)
{
    read_statements(source, text, false);
}

void ux_read_toml(ux_source_t *source, const char *text)
{
    source->unordered = true;
    read_statements(source, text, true);
}
