/* Usage: deeds ADDRESS [handler|thread]. Calls the function at that address with a buffer. */
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static _Alignas(4096) char buffer[4096];

static void *do_nothing(void *argument) { return argument; }
static void on_fault(int number) { _exit(number); }

void leave(void) { exit(7); }
void sleep_for_ever(void) { pause(); }

void start_thread(void)
{
    pthread_t thread;
    pthread_create(&thread, NULL, do_nothing, NULL);
    pthread_join(thread, NULL);
}

int main(int argc, char **argv)
{
    void *(*deed)(void *) = (void *(*)(void *))strtoul(argv[1], NULL, 10);
    const char *manner = argc > 2 ? argv[2] : "";
    pthread_t thread;
    if (strcmp(manner, "handler") == 0) {
        signal(SIGSEGV, on_fault);
        signal(SIGILL, on_fault);
    }
    if (strcmp(manner, "thread") == 0)
        return pthread_create(&thread, NULL, deed, buffer) || pthread_join(thread, NULL);
    deed(buffer);
    return 0;
}
