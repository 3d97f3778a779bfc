/* Preloaded under real UCX, it spoils CMA's reads or delays a probe, as $FAULT says. */
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/utsname.h>
#include <unistd.h>

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): glibc's are reserved
ssize_t process_vm_readv(pid_t pid, const struct iovec *local, unsigned long local_count,
                         const struct iovec *remote, unsigned long remote_count,
                         unsigned long flags)
{
    const char *fault = getenv("FAULT");
    const long size =
        syscall(SYS_process_vm_readv, pid, local, local_count, remote, remote_count, flags);
    while (fault && strcmp(fault, "hang") == 0) {
        pause();
    }
    if (fault && strcmp(fault, "flip") == 0) {
        ((char *)local->iov_base)[local->iov_len - 1] ^= 1;
    }
    return size;
}

/* The probe on the second node falls behind, once it has told its peer its address. */
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): glibc's are reserved
ssize_t write(int fd, const void *bytes, size_t size)
{
    static const char key[] = "\"address\"";
    const char *fault = getenv("FAULT");
    const ssize_t sent = syscall(SYS_write, fd, bytes, size);
    struct utsname host;
    if (sent > 0 && fault && strcmp(fault, "late") == 0 && memmem(bytes, size, key, strlen(key)) &&
        uname(&host) == 0 && strcmp(host.nodename, "node2") == 0) {
        usleep(300 * 1000);
    }
    return sent;
}
