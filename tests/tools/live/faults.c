/* Preloaded under real UCX, it spoils CMA's reads in the way that $FAULT names. */
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/uio.h>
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
