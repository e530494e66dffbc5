/* Runs a command, and writes its processor and elapsed microseconds and its peak kilobytes to descriptor 3. */
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

/* PoCL sometimes hangs. */
enum { SECONDS_ALLOWED = 180 };

static long microseconds(struct timeval time)
{
    return time.tv_sec * 1000000 + time.tv_usec;
}

int main(int argc, char **argv)
{
    struct timeval start, end;
    gettimeofday(&start, 0);
    if (fork() == 0) {
        alarm(SECONDS_ALLOWED);
        execvp(argv[1], argv + 1);
        perror(argv[1]);
        return 127;
    }
    int status;
    struct rusage usage;
    wait3(&status, 0, &usage);
    gettimeofday(&end, 0);
    if (WIFSIGNALED(status))
        fprintf(stderr, "%s\n", strsignal(WTERMSIG(status)));
    dprintf(3, "%ld %ld %ld", microseconds(usage.ru_utime) + microseconds(usage.ru_stime),
            microseconds(end) - microseconds(start), usage.ru_maxrss);
    return status != 0;
}
