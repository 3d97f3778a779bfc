/* Every proposal is judged in one way: the files are read again, and the two jobs compared. */
#include "engine/base/text.h"
#include "tools/formats/settings/rewrite.h"
#include "tools/formats/settings/text.h"

#include <stdlib.h>

enum {
    SIDES = 2,
    MAX_STEPS = 32,  /* removals of one variable, each of which may uncover an earlier value */
    MAX_OFFERS = 256 /* for one wish and side */
};

typedef struct file {
    const char *name;
    ux_rewrite_t rewrite;
    ux_term_t *terms[SIDES]; /* of --settings and --remote-settings; one may be NULL */
} file_t;

/* What the files give one side. */
typedef struct view {
    ux_gathered_t settings;
    ux_clue_t clues[UX_TOPIC_COUNT];
    const ux_job_role_t *sources[UX_TOPIC_COUNT];
} view_t;

typedef struct ux_editor {
    ux_arena_t *arena;
    ux_spec_t spec;            /* only its files, as they are after the edits so far */
    const ux_spec_t *original; /* whose line numbers the user knows */
    file_t *files;
    size_t file_count;
    ux_edits_t by_hand;

    /* Of the present task. */
    file_t *file;
    size_t side;
    unsigned sides, offers;
    view_t before[SIDES];
} editor_t;

static view_t view_of(ux_arena_t *arena, const ux_spec_t *spec, size_t side)
{
    size_t count;
    const ux_gathered_t *const *files = ux_spec_side_files(arena, spec, side, &count);
    view_t view = {0};
    for (size_t i = 0; i < count; i++) {
        ux_gather_layer(arena, files[i], NULL, &view.settings);
        for (ux_topic_t topic = 0; files[i]->role != NULL && topic < UX_TOPIC_COUNT; topic++) {
            if (files[i]->role->clues[topic].value != NULL) {
                view.clues[topic] = files[i]->role->clues[topic];
                view.sources[topic] = files[i]->role;
            }
        }
    }
    return view;
}

static const char *setting_in(const view_t *view, const char *name)
{
    return ux_assigned(view->settings.items, view->settings.count, name);
}

static const char *subject_in(const ux_task_t *task, const view_t *view)
{
    return task->topic == UX_TOPIC_COUNT ? setting_in(view, task->name)
                                         : view->clues[task->topic].value;
}

static bool is_done(const ux_task_t *task, const view_t *views, size_t side)
{
    const char *now = subject_in(task, &views[side]);
    const ux_job_role_t *const *sources = views[side].sources;
    if (task->topic <= UX_TOPIC_GPUS) {
        return now == NULL || ux_same_text(now, UX_OF_HOST) ||
               (sources[task->topic] != views[!side].sources[task->topic] &&
                ux_same_text(now, subject_in(task, &views[!side])));
    }
    return task->topic == UX_TOPIC_NICS ? !ux_same_text(now, "none")
                                        : ux_same_text(now, task->wanted);
}

static bool keeps_the_rest(const ux_task_t *task, const view_t *before, const view_t *after)
{
    bool keeps = true;
    for (size_t i = 0; i < before->settings.count + after->settings.count && keeps; i++) {
        const char *name = i < before->settings.count
                               ? before->settings.items[i].name
                               : after->settings.items[i - before->settings.count].name;
        keeps = ux_same_text(name, task->name) ||
                ux_same_text(setting_in(before, name), setting_in(after, name));
    }
    for (ux_topic_t topic = 0; topic < UX_TOPIC_COUNT; topic++) {
        const bool follows = task->topic == UX_TOPIC_GPUS &&
                             (topic == UX_TOPIC_GPU_COUNT || topic == UX_TOPIC_GPU_INDEX);
        keeps &= topic == task->topic || follows ||
                 ux_same_text(before->clues[topic].value, after->clues[topic].value);
    }
    return keeps;
}

static bool read_again(const editor_t *editor, const file_t *file, const ux_rewrite_t *rewrite)
{
    ux_strings_t lines = {0};
    for (size_t i = 0; i < rewrite->count; i++) {
        if (rewrite->lines[i].text != NULL) {
            ux_strings_add(editor->arena, &lines, rewrite->lines[i].text);
        }
    }
    ux_strings_add(editor->arena, &lines, "");
    const char *text = ux_strings_join(editor->arena, &lines, "\n");
    ux_gathered_t *read = UX_NEW(editor->arena, ux_gathered_t);
    const ux_gathered_t *unedited = file->terms[file->terms[0] == NULL]->settings;
    if (ux_gather_edited(editor->arena, unedited, text, read, &(ux_error_t){0}) != UX_OK) {
        return false;
    }
    for (size_t i = 0; i < SIDES; i++) {
        if (file->terms[i] != NULL) {
            file->terms[i]->settings = read;
        }
    }
    return true;
}

static void start_over(ux_task_t *task)
{
    const ux_rewrite_t *kept = &task->editor->file->rewrite;
    task->rewrite.count = kept->count;
    task->rewrite.lines = UX_NEW_ARRAY(task->arena, ux_rewrite_line_t, kept->count);
    for (size_t i = 0; i < kept->count; i++) {
        task->rewrite.lines[i] = kept->lines[i];
    }
    task->is_spoilt = false;
}

static bool is_good(const ux_task_t *task, bool is_shorter)
{
    const editor_t *editor = task->editor;
    const view_t after[SIDES] = {view_of(editor->arena, &editor->spec, 0),
                                 view_of(editor->arena, &editor->spec, 1)};
    const size_t other = !editor->side;
    const bool removes = task->name != NULL && task->value == NULL && is_shorter;
    const bool may_follow = editor->sides & UX_BIT(other);
    return (removes || is_done(task, after, editor->side)) &&
           (ux_same_text(subject_in(task, &editor->before[other]),
                         subject_in(task, &after[other])) ||
            (may_follow && (removes || is_done(task, after, other)))) &&
           keeps_the_rest(task, &editor->before[0], &after[0]) &&
           keeps_the_rest(task, &editor->before[1], &after[1]);
}

static size_t size_of(const ux_rewrite_t *rewrite)
{
    size_t size = 0;
    for (size_t i = 0; i < rewrite->count; i++) {
        size += rewrite->lines[i].text != NULL ? strlen(rewrite->lines[i].text) + 1 : 0;
    }
    return size;
}

bool ux_offer(ux_task_t *task)
{
    editor_t *editor = task->editor;
    file_t *file = editor->file;
    const ux_gathered_t *read = file->terms[file->terms[0] == NULL]->settings;
    if (++editor->offers > MAX_OFFERS) {
        task->is_spoilt = true;
        return false;
    }
    if (!task->is_spoilt && read_again(editor, file, &task->rewrite) &&
        is_good(task, size_of(&task->rewrite) < size_of(&file->rewrite))) {
        file->rewrite = task->rewrite;
        return true;
    }
    for (size_t i = 0; i < SIDES; i++) {
        if (file->terms[i] != NULL) {
            file->terms[i]->settings = read;
        }
    }
    start_over(task);
    return false;
}

static file_t *find_file(const editor_t *editor, const char *name)
{
    for (size_t i = 0; i < editor->file_count; i++) {
        if (strcmp(editor->files[i].name, name) == 0) {
            return &editor->files[i];
        }
    }
    return NULL;
}

static ux_terms_t open_files(editor_t *editor, ux_terms_t terms, size_t side)
{
    ux_term_t *own = (ux_term_t *)ux_terms_join(editor->arena, terms, (ux_terms_t){0}).items;
    for (size_t i = 0; i < terms.count; i++) {
        const ux_job_role_t *role = own[i].fault == NULL ? own[i].settings->role : NULL;
        if (role == NULL || role->dialect == UX_DIALECT_OTHER) {
            continue;
        }
        file_t *file = find_file(editor, role->file);
        if (file == NULL) {
            const ux_strings_t lines = ux_strings_split(editor->arena, role->text, '\n');
            file = UX_APPEND(editor->arena, editor->files, editor->file_count);
            file->name = role->file;
            for (size_t at = 0; at < lines.count && (at + 1 < lines.count || *lines.items[at]);
                 at++) {
                *UX_APPEND(editor->arena, file->rewrite.lines, file->rewrite.count) =
                    (ux_rewrite_line_t){lines.items[at], .old = lines.items[at]};
            }
        }
        file->terms[side] = &own[i];
        read_again(editor, file, &file->rewrite);
    }
    return (ux_terms_t){own, terms.count};
}

/* Where the side has it now. Its role is NULL if no file gives it. */
static void locate(ux_task_t *task, const ux_spec_t *spec, size_t side)
{
    const view_t whole = view_of(task->arena, spec, side), *view = &whole;
    if (task->topic != UX_TOPIC_COUNT) {
        const ux_clue_t *clue = &view->clues[task->topic];
        task->role = view->sources[task->topic];
        task->line = clue->line;
        task->old = clue->why != NULL && strchr(clue->why, '=') ? strchr(clue->why, '=') + 1 : NULL;
        return;
    }
    size_t count;
    const ux_gathered_t *const *files = ux_spec_side_files(task->arena, spec, side, &count);
    for (size_t i = 0; i < count && setting_in(view, task->name) != NULL; i++) {
        for (size_t at = 0; at < files[i]->count; at++) {
            const ux_assignment_t *item = &files[i]->items[at];
            if (strcmp(item->name, task->name) == 0 && item->place && strrchr(item->place, ':')) {
                task->role = files[i]->role;
                task->line = (unsigned)strtoul(strrchr(item->place, ':') + 1, NULL, 10);
                task->old = item->value;
            }
        }
    }
}

static bool propose_by(ux_task_t task, bool (*in_lines)(ux_task_t *))
{
    static const ux_site_t nowhere;
    editor_t *editor = task.editor;
    editor->file = task.role != NULL ? find_file(editor, task.role->file) : NULL;
    if (editor->file == NULL) {
        return false;
    }
    task.site = task.role->site != NULL ? task.role->site : &nowhere;
    const bool is_yaml = task.site->documents != NULL;
    const ux_job_role_t *first = ux_spec_side(task.arena, editor->original, editor->side);
    const char *place = strcmp(first->file, task.role->file) == 0 ? first->place : NULL;
    task.place =
        place != NULL ? ux_format(task.arena, "%s %s", is_yaml ? "under" : "for", place) : "";
    start_over(&task);
    return is_yaml ? ux_propose_in_yaml(&task) : in_lines(&task);
}

static bool propose(ux_task_t task)
{
    return propose_by(task, ux_propose_in_lines);
}

/* Takes out one "-x NAME" that has nothing left to hand on. */
static bool remove_leftover(ux_task_t task, size_t side)
{
    size_t count;
    const ux_gathered_t *const *files =
        ux_spec_side_files(task.arena, &task.editor->spec, side, &count);
    for (size_t i = 0; i < count; i++) {
        task.role = files[i]->role;
        for (size_t at = 0; at < files[i]->note_count; at++) {
            const ux_settings_note_t *note = &files[i]->notes[at];
            if (note->doubt != NULL && ux_same_text(note->name, task.name) &&
                strstr(note->message, UX_HANDED_ON_EMPTY) != NULL &&
                task.role->dialect == UX_DIALECT_SHELL) {
                task.line = (unsigned)strtoul(strrchr(note->doubt, ':') + 1, NULL, 10);
                return propose_by(task, ux_propose_in_place);
            }
        }
    }
    return false;
}

/* One step towards the wish. A container's own variables beat those of its image. */
static bool take_step(const ux_task_t *wished, size_t side)
{
    const editor_t *editor = wished->editor;
    ux_task_t there = *wished, own = *wished;
    locate(&there, &editor->spec, side);
    own.role = ux_spec_side(own.arena, &editor->spec, side);
    const ux_job_role_t *other = ux_spec_side(own.arena, &editor->spec, !side);
    there.shares_pod = own.role && other && own.role != other && own.role->site && other->site &&
                       own.role->site->pod == other->site->pod;
    if (there.role == own.role || there.name == NULL) {
        return propose(there);
    }
    const bool own_first =
        own.value != NULL && (there.role == NULL || (own.role != NULL && own.role->is_process));
    return (own_first && propose(own)) || propose(there) ||
           (!own_first && there.role && propose(own));
}

static bool fulfil(editor_t *editor, const ux_task_t *task, size_t side)
{
    editor->side = side;
    editor->offers = 0;
    for (size_t step = 0; step < MAX_STEPS; step++) {
        editor->before[0] = view_of(editor->arena, &editor->spec, 0);
        editor->before[1] = view_of(editor->arena, &editor->spec, 1);
        if (is_done(task, editor->before, side)) {
            const bool has_removed = step > 0 && task->topic == UX_TOPIC_COUNT && !task->value;
            while (has_removed && remove_leftover(*task, side)) {
            }
            return true;
        }
        if (!take_step(task, side)) {
            return false;
        }
    }
    return false;
}

/* PyTorch's other options stay. */
static void wish_allocation(ux_task_t *task, const view_t *view, const char *allocation)
{
    ux_arena_t *arena = task->arena;
    const ux_clue_t *clue = &view->clues[UX_TOPIC_ALLOCATION];
    const ux_job_role_t *role =
        ux_spec_side(arena, &task->editor->spec, view != task->editor->before);
    clue = clue->why == NULL && role != NULL ? &role->clues[UX_TOPIC_ALLOCATION] : clue;
    const char *now = clue->why != NULL ? clue->why : "PYTORCH_CUDA_ALLOC_CONF=";
    const ux_strings_t old = ux_strings_split(arena, strchr(now, '=') + 1, ',');
    ux_strings_t options = {0};
    for (size_t i = 0; i < old.count; i++) {
        if (*old.items[i] && !strstr(old.items[i], "expandable_segments") &&
            !strstr(old.items[i], "backend")) {
            ux_strings_add(arena, &options, old.items[i]);
        }
    }
    const bool is_plain = ux_is_one_of(allocation, UX_WORDS("plain", "torch"));
    const bool expands = strcmp(allocation, "torch-expandable") == 0;
    ux_strings_add(arena, &options,
                   is_plain  ? "expandable_segments:False"
                   : expands ? "expandable_segments:True"
                             : "backend:cudaMallocAsync");
    task->topic = UX_TOPIC_ALLOCATION;
    task->name = ux_strndup(arena, now, strcspn(now, "="));
    task->value = ux_strings_join(arena, &options, ",");
    task->wanted = is_plain ? NULL : allocation;
}

static ux_task_t task_for(editor_t *editor, const ux_wish_t *wish, size_t side)
{
    ux_task_t task = {editor->arena, editor, .topic = UX_TOPIC_COUNT};
    if (wish->kind == UX_WISH_SET || wish->kind == UX_WISH_UNSET) {
        task.name = wish->name;
        task.value = task.wanted = wish->kind == UX_WISH_SET ? wish->value : NULL;
    } else if (wish->kind == UX_WISH_SHARE) {
        task.topic = (ux_topic_t)UX_MAX(ux_name_index(ux_apart_names, wish->name), 0);
    } else if (wish->kind == UX_WISH_SEE_ALL_GPUS) {
        task.topic = UX_TOPIC_VISIBLE;
        task.name = "CUDA_VISIBLE_DEVICES";
        task.remark = "The program must then choose its GPU itself.";
    } else if (wish->kind == UX_WISH_RDMA) {
        task.topic = UX_TOPIC_NICS;
    } else {
        wish_allocation(&task, &editor->before[side], wish->value);
    }
    return task;
}

static bool is_pytorchs(const ux_wish_t *wish)
{
    return wish->kind != UX_WISH_ALLOCATION || strcmp(wish->value, "plain") == 0 ||
           ux_starts_with(wish->value, "torch");
}

static const char *words_for(const ux_task_t *task, const ux_wish_t *wish)
{
    static const char *const shares[] = {
        "Share the IPC namespace: hostIPC in Kubernetes, --ipc=host in Docker.",
        "Share the PID namespace: hostPID in Kubernetes, --pid=host in Docker.",
        "Share the network namespace: hostNetwork in Kubernetes, --network=host in Docker.",
        "Give each container all of the node's GPUs, as --gpus=all does in Docker."};
    if (!is_pytorchs(wish)) {
        return ux_format(task->arena, "Make the program allocate its GPU memory as '%s'.",
                         wish->value);
    }
    if (task->name == NULL) {
        return task->topic <= UX_TOPIC_GPUS
                   ? shares[task->topic]
                   : "Give the container the RDMA devices: an RDMA resource in Kubernetes, "
                     "--device=/dev/infiniband in Docker.";
    }
    return task->value == NULL ? ux_format(task->arena, "unset %s", task->name)
                               : ux_format(task->arena, "export %s=%s", task->name,
                                           ux_shell_word(task->arena, task->value));
}

static void leave_to_hand(editor_t *editor, ux_task_t *task, const ux_wish_t *wish, unsigned sides)
{
    const size_t side = sides == UX_SIDE_PEER;
    const ux_job_role_t *role = ux_spec_side(editor->arena, editor->original, side);
    const char *name = role != NULL && role->name != NULL && ux_spec_has_two_sides(&editor->spec)
                           ? role->name
                       : side ? "the peer"
                              : "this process";
    locate(task, editor->original, side);
    *UX_APPEND(editor->arena, editor->by_hand.items, editor->by_hand.count) = (ux_edit_t){
        UX_EDIT_BY_HAND,
        .place = sides == UX_SIDE_BOTH ? "" : ux_format(editor->arena, "for %s only", name),
        .text = words_for(task, wish),
        .remark =
            task->role != NULL && task->name != NULL
                ? ux_format(editor->arena, "It is now set at %s:%u.", task->role->file, task->line)
                : task->remark};
}

static void grant(editor_t *editor, const ux_wish_t *wish)
{
    const unsigned wished = wish->kind == UX_WISH_SHARE ? UX_SIDE_BOTH : wish->sides;
    const ux_job_role_t *role = ux_spec_side(editor->arena, &editor->spec, false);
    /* Copies of one pod cannot differ. Processes that merely read one list of variables can. */
    const bool are_copies =
        role != NULL && role->is_process && !ux_spec_has_two_sides(&editor->spec);
    editor->sides = are_copies ? UX_SIDE_BOTH : wished;
    editor->before[0] = view_of(editor->arena, &editor->spec, 0);
    editor->before[1] = view_of(editor->arena, &editor->spec, 1);
    ux_task_t tasks[SIDES] = {task_for(editor, wish, 0), task_for(editor, wish, 1)};
    const view_t first[SIDES] = {editor->before[0], editor->before[1]};
    unsigned left = 0, unsaid = 0;
    UX_FOR_EACH_BIT (side, wished) {
        const ux_task_t *task = &tasks[side];
        /* What no file says came from elsewhere, and cannot be taken out of one. */
        if (subject_in(task, &first[side]) == NULL && task->wanted == NULL) {
            unsaid |= UX_BIT(side);
        } else if (!is_pytorchs(wish) || !fulfil(editor, task, side)) {
            left |= UX_BIT(side);
        }
    }
    left |= unsaid == wished ? unsaid : 0;
    if (left != 0) {
        leave_to_hand(editor, &tasks[left == UX_SIDE_PEER], wish, left);
    }
}

static void list_edits(ux_arena_t *arena, const file_t *file, ux_edits_t *edits)
{
    unsigned number = 0;
    ux_edit_t *adding = NULL;
    for (size_t i = 0; i < file->rewrite.count; i++) {
        const ux_rewrite_line_t *line = &file->rewrite.lines[i];
        number += line->old != NULL;
        adding = line->old != NULL ? NULL : adding;
        if (ux_same_text(line->text, line->old)) {
            continue;
        }
        if (adding != NULL) {
            adding->text = ux_format(arena, "%s\n%s", adding->text, line->text);
            if (line->remark != NULL && !(adding->remark && strstr(adding->remark, line->remark))) {
                adding->remark = adding->remark == NULL
                                     ? line->remark
                                     : ux_format(arena, "%s %s", adding->remark, line->remark);
            }
            continue;
        }
        const ux_edit_kind_t kind = line->old == NULL    ? UX_EDIT_ADD
                                    : line->text == NULL ? UX_EDIT_REMOVE
                                                         : UX_EDIT_CHANGE;
        ux_edit_t *edit = UX_APPEND(arena, edits->items, edits->count);
        *edit =
            (ux_edit_t){kind, file->name, number, line->place, line->old, line->text, line->remark};
        adding = kind == UX_EDIT_ADD ? edit : NULL;
    }
}

ux_edits_t ux_edits_for(ux_arena_t *arena, const ux_spec_t *spec, const ux_wish_t *wishes,
                        size_t count)
{
    editor_t *editor = UX_NEW(arena, editor_t);
    editor->arena = arena;
    editor->original = spec;
    editor->spec.settings = open_files(editor, spec->settings, 0);
    editor->spec.remote_settings = open_files(editor, spec->remote_settings, 1);
    for (size_t i = 0; i < count; i++) {
        grant(editor, &wishes[i]);
    }
    ux_edits_t edits = {0};
    for (size_t i = 0; i < editor->file_count; i++) {
        list_edits(arena, &editor->files[i], &edits);
    }
    for (size_t i = 0; i < editor->by_hand.count; i++) {
        *UX_APPEND(arena, edits.items, edits.count) = editor->by_hand.items[i];
    }
    return edits;
}
