/* Runs a command, and writes its processor microseconds and peak kilobytes to descriptor 3. */
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

int main(int argc, char **argv)
{
    if (fork() == 0) {
        execvp(argv[1], argv + 1);
        perror(argv[1]);
        return 127;
    }
    int status;
    struct rusage usage;
    wait3(&status, 0, &usage);
    long seconds = usage.ru_utime.tv_sec + usage.ru_stime.tv_sec;
    dprintf(3, "%ld %ld", seconds * 1000000 + usage.ru_utime.tv_usec + usage.ru_stime.tv_usec, usage.ru_maxrss);
    return status != 0;
}
