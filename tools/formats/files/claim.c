#include "tools/formats/files/claim.h"

#include "engine/base/index.h"
#include "engine/base/numbers.h"

#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define MAX_LINKS 40

static const char *const store_suffixes[] = {"", "-journal", "-wal", "-shm"};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct {
    bool begun;
    ux_arena_t arena;
    ux_index_t files;
    unsigned *uses; /* for each file, a bit for each use */
    size_t count;
} claims;

void ux_claims_begin(void)
{
    claims.begun = true;
}

void ux_claims_end(void)
{
    ux_arena_free(&claims.arena);
    memset(&claims, 0, sizeof(claims));
}

const char *ux_folder_of(ux_arena_t *arena, const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash != NULL ? ux_strndup(arena, path, (size_t)(slash + 1 - path)) : "./";
}

const char *ux_link_target(ux_arena_t *arena, const char *path)
{
    char to[PATH_MAX];
    ssize_t size;
    for (int i = 0; i < MAX_LINKS && (size = readlink(path, to, sizeof(to))) > 0; i++) {
        path =
            ux_format(arena, "%s%.*s", *to == '/' ? "" : ux_folder_of(arena, path), (int)size, to);
    }
    return path;
}

bool ux_same_file(const char *first, const char *second)
{
    struct stat a, b;
    return first != NULL && second != NULL && stat(first, &a) == 0 && stat(second, &b) == 0 &&
           S_ISREG(a.st_mode) && a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

/* A file's inode, or its folder's and its name if it is missing. NULL for a device or a pipe. */
static const char *identity(ux_arena_t *arena, const char *path)
{
    struct stat file;
    const char *name = "";
    if (stat(path, &file) != 0) {
        path = ux_link_target(arena, path);
        name = basename(path);
        if (stat(ux_folder_of(arena, path), &file) != 0) {
            return NULL;
        }
    } else if (!S_ISREG(file.st_mode)) {
        return NULL;
    }
    return ux_format(arena, "%jx:%jx/%s", (uintmax_t)file.st_dev, (uintmax_t)file.st_ino, name);
}

/* A refused claim is kept too, so that the writer fails even if a reader ignores its error. */
static unsigned add_use(ux_arena_t *scratch, const char *path, ux_file_use_t use)
{
    const char *key = identity(scratch, path);
    if (key == NULL) {
        return 1u << use;
    }
    pthread_mutex_lock(&lock);
    const size_t number = ux_index_add(&claims.arena, &claims.files, key, strlen(key));
    if (number == claims.count) {
        *UX_APPEND(&claims.arena, claims.uses, claims.count) = 0;
    }
    const unsigned uses = claims.uses[number] |= 1u << use;
    pthread_mutex_unlock(&lock);
    return uses;
}

static bool is_database(const char *path)
{
    static const char magic[] = "SQLite format 3";
    char start[sizeof(magic)] = "";
    const int fd = ux_same_file(path, path) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (fd < 0) {
        return false;
    }
    const bool found = read(fd, start, sizeof(start)) > 0 && !memcmp(start, magic, sizeof(magic));
    close(fd);
    return found;
}

/* A store is known by its first bytes, so that one which the command does not name is safe too. */
static bool belongs_to_a_database(ux_arena_t *scratch, const char *path)
{
    path = ux_link_target(scratch, path);
    for (size_t i = 0; i < UX_COUNT(store_suffixes); i++) {
        const size_t stem = strlen(path) - UX_MIN(strlen(store_suffixes[i]), strlen(path));
        if (strcmp(path + stem, store_suffixes[i]) == 0 &&
            is_database(ux_strndup(scratch, path, stem))) {
            return true;
        }
    }
    return false;
}

ux_status_t ux_file_claim(const char *path, ux_file_use_t use, ux_error_t *error)
{
    if (!claims.begun || path == NULL) {
        return UX_OK;
    }
    ux_arena_t scratch = {0};
    const bool is_stdin = use == UX_FILE_INPUT && strcmp(path, "-") == 0;
    unsigned uses = add_use(&scratch, is_stdin ? "/dev/stdin" : path, use);
    if (use == UX_FILE_STORE) {
        const char *target = ux_link_target(&scratch, path);
        for (size_t i = 1; i < UX_COUNT(store_suffixes); i++) {
            uses |= add_use(&scratch, ux_format(&scratch, "%s%s", target, store_suffixes[i]), use);
        }
    }
    if (use == UX_FILE_OUTPUT && belongs_to_a_database(&scratch, path)) {
        uses |= 1u << UX_FILE_STORE;
    }
    ux_arena_free(&scratch);
    return uses == 1u << use ? UX_OK
                             : ux_fail(error, UX_BAD_INPUT,
                                       "%s is %s, so it cannot be %s too; it was left as it is",
                                       is_stdin ? "standard input" : path,
                                       uses >> UX_FILE_STORE ? "part of a store" : "an input",
                                       uses >> UX_FILE_OUTPUT & 1 ? "an output" : "an input");
}
