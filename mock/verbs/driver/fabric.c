/* The shared file, the processes on it, and the thread that plays each one's adapters. */
#include "mock/verbs/driver/driver.h"

#include <fcntl.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    MAX_PROCESSES = 1024,
    MAX_OBJECTS = 1 << 16, /* EFA's queue pairs have numbers of 16 bits */
    RESERVED_OBJECTS = 16, /* low numbers have special meanings */
    /* A doorbell is a plain store to memory, so the thread has to keep looking. */
    BUSY_PAUSE_US = 20,
    IDLE_PAUSE_US = 4000,
    PAUSE_GROWTH = 16 /* so a doorbell waits for at most that part of the silence before it */
};

typedef struct process {
    pid_t pid;
    /* Its thread holds this, so the kernel marks it when the process ends in any way. */
    pthread_mutex_t life;
} process_t;

typedef struct fabric {
    bool ready;
    pthread_mutex_t lock;
    uint32_t last_object, activity;
    bool committing;
    hca_ending_t ending;
    process_t processes[MAX_PROCESSES];
    hca_object_t objects[MAX_OBJECTS];
} fabric_t;

static const ux_verbs_description_t *description;
static fabric_t *fabric;
static unsigned self; /* index into `processes`; 0 until attached */

static void map_description(void)
{
    struct stat facts;
    const int fd = open(UX_VERBS_DESCRIPTION, O_RDONLY | O_CLOEXEC);
    if (fd >= 0 && fstat(fd, &facts) == 0) {
        const ux_verbs_description_t *found = hca_map(facts.st_size, PROT_READ, fd, 0);
        if (found != NULL && found->version == UX_VERBS_VERSION &&
            ux_verbs_description_size(found->port_count) == (size_t)facts.st_size) {
            description = found;
        }
    }
    if (fd >= 0) {
        close(fd);
    }
}

const ux_verbs_description_t *hca_description(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, map_description);
    return description;
}

static void init_lock(pthread_mutex_t *lock)
{
    pthread_mutexattr_t attributes;
    pthread_mutexattr_init(&attributes);
    pthread_mutexattr_setpshared(&attributes, PTHREAD_PROCESS_SHARED);
    pthread_mutexattr_setrobust(&attributes, PTHREAD_MUTEX_ROBUST);
    pthread_mutexattr_settype(&attributes, PTHREAD_MUTEX_RECURSIVE);
    pthread_mutex_init(lock, &attributes);
}

static void finish_commit(void)
{
    if (fabric->committing) {
        hca_apply_ending(&fabric->ending);
        __atomic_store_n(&fabric->committing, false, __ATOMIC_SEQ_CST);
    }
}

void hca_commit(const hca_ending_t *ending)
{
    fabric->ending = *ending;
    __atomic_store_n(&fabric->committing, true, __ATOMIC_SEQ_CST);
    finish_commit();
}

int hca_lock(void)
{
    if (pthread_mutex_lock(&fabric->lock) == EOWNERDEAD) {
        pthread_mutex_consistent(&fabric->lock);
        finish_commit();
    }
    return 0;
}

void hca_unlock(const int *locked)
{
    pthread_mutex_unlock(&fabric->lock);
}

static bool lives(unsigned index)
{
    process_t *process = &fabric->processes[index];
    if (index != self && process->pid != 0 && pthread_mutex_trylock(&process->life) != EBUSY) {
        pthread_mutex_unlock(&process->life);
        process->pid = 0;
    }
    return process->pid != 0;
}

/* Takes the first free place, and drops what its last holder left. */
static void claim_place(void)
{
    HCA_LOCK();
    for (unsigned i = 1; i < MAX_PROCESSES && self == 0; i++) {
        if (!lives(i)) {
            self = i;
        }
    }
    if (self == 0) {
        return;
    }
    for (uint32_t i = 0; i <= UX_MIN(fabric->last_object, MAX_OBJECTS - 1); i++) {
        hca_remove(&fabric->objects[i]);
    }
    init_lock(&fabric->processes[self].life);
    pthread_mutex_lock(&fabric->processes[self].life);
    fabric->processes[self].pid = getpid();
}

static uint32_t work(void)
{
    HCA_LOCK();
    hca_run_pairs();
    hca_raise_events();
    return fabric->activity;
}

static void *play_adapters(void *started)
{
    claim_place();
    const bool placed = self != 0;
    sem_post(started);
    if (!placed) {
        return NULL;
    }
    prctl(PR_SET_TIMERSLACK, 1);
    for (uint32_t seen = 0, pause = BUSY_PAUSE_US;;) {
        const uint32_t activity = work();
        pause =
            activity != seen ? BUSY_PAUSE_US : UX_MIN(pause + pause / PAUSE_GROWTH, IDLE_PAUSE_US);
        seen = activity;
        usleep(pause);
    }
}

static int start_thread(void)
{
    sigset_t all, before;
    pthread_t thread;
    sem_t started;
    sem_init(&started, 0, 0);
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    const int failure = pthread_create(&thread, NULL, play_adapters, &started);
    while (failure == 0 && sem_wait(&started) != 0) {
    }
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return failure != 0 ? failure : self == 0 ? EUSERS : 0;
}

/* As with real verbs, a child has none of its parent's objects. */
static void forget_parent(void)
{
    self = 0;
    hca_forget_pairs();
    hca_forget_events();
}

static int map_fabric(void)
{
    const int fd = open(UX_VERBS_FABRIC, O_RDWR | O_CLOEXEC);
    if (fd < 0) {
        return errno;
    }
    if (flock(fd, LOCK_EX) == 0 && ftruncate(fd, sizeof(*fabric)) == 0) {
        fabric = hca_map(sizeof(*fabric), PROT_READ | PROT_WRITE, fd, 0);
    }
    const int failure = fabric == NULL ? errno : pthread_atfork(NULL, NULL, forget_parent);
    if (fabric != NULL && !fabric->ready) {
        init_lock(&fabric->lock);
        fabric->last_object = RESERVED_OBJECTS;
        fabric->ready = true;
    }
    flock(fd, LOCK_UN); /* the mapping would keep it */
    close(fd);
    return failure;
}

int hca_attach(void)
{
    static pthread_mutex_t attaching = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&attaching);
    int failure = fabric == NULL ? map_fabric() : 0;
    if (failure == 0 && self == 0) {
        /* Yama would otherwise allow the cross-process copy to ancestors only. */
        prctl(PR_SET_PTRACER, PR_SET_PTRACER_ANY);
        failure = start_thread();
    }
    pthread_mutex_unlock(&attaching);
    return failure;
}

/* Numbers go round, so that a stale one names nothing for as long as possible. */
hca_object_t *hca_add(hca_kind_t kind)
{
    HCA_LOCK();
    for (unsigned tries = 0; tries < MAX_OBJECTS; tries++) {
        const uint32_t number = ++fabric->last_object % MAX_OBJECTS;
        hca_object_t *object = &fabric->objects[number];
        if (number >= RESERVED_OBJECTS && (object->kind == HCA_FREE || !lives(object->owner))) {
            memset(object, 0, sizeof(*object));
            object->kind = kind;
            object->owner = self;
            return object;
        }
    }
    return hca_refuse(ENOMEM);
}

void hca_remove(hca_object_t *object)
{
    HCA_LOCK();
    if (object != NULL && object->owner == self) {
        object->kind = HCA_FREE;
    }
}

hca_object_t *hca_find(hca_kind_t kind, uint32_t number)
{
    HCA_LOCK();
    hca_object_t *object = number < MAX_OBJECTS ? &fabric->objects[number] : NULL;
    return object != NULL && object->kind == kind && lives(object->owner) ? object : NULL;
}

uint32_t hca_number(const hca_object_t *object)
{
    return (uint32_t)(object - fabric->objects);
}

size_t hca_total(const struct iovec *pieces, size_t count)
{
    size_t total = 0;
    for (size_t i = 0; i < count; i++) {
        total += pieces[i].iov_len;
    }
    return total;
}

bool hca_write(const hca_object_t *object, const struct iovec *there, size_t there_count,
               const struct iovec *here, size_t here_count)
{
    return process_vm_writev(fabric->processes[object->owner].pid, here, here_count, there,
                             there_count, 0) == (ssize_t)hca_total(here, here_count);
}

bool hca_read(const hca_object_t *object, const struct iovec *there, size_t there_count,
              const struct iovec *here, size_t here_count)
{
    return process_vm_readv(fabric->processes[object->owner].pid, here, here_count, there,
                            there_count, 0) == (ssize_t)hca_total(here, here_count);
}

/* A dying process loses its memory and its adapter's thread in either order. */
bool hca_answers(const hca_object_t *object)
{
    char byte;
    errno = 0;
    hca_read(object, &(struct iovec){NULL, 1}, 1, &(struct iovec){&byte, 1}, 1);
    return errno != ESRCH && lives(object->owner);
}

void hca_note_activity(void)
{
    fabric->activity++;
}
