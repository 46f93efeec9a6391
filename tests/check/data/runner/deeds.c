/* A function that misbehaves on request, on either ISA. Tests find a line by its comment. */
#include "deeds.h"

#include <assert.h>
#include <fenv.h>
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static volatile long forever = 1;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

__attribute__((noinline)) static long recurse(long depth)
{
    volatile long frame[40] = {depth};
    return forever ? recurse(depth + 1) + frame[0] : 0;
}

static void *overflow(void *unused) { return (void *)recurse((long)unused); }

static void *poke(void *where)
{
    *(volatile char *)where = 1; /* poke */
    return NULL;
}

static void in_thread(void *(*routine)(void *), void *argument)
{
    pthread_t thread;
    pthread_create(&thread, NULL, routine, argument);
    pthread_join(thread, NULL);
}

static void fault_with_known_registers(long *where)
{
#if defined(__x86_64__)
    __asm__ volatile("movq %0, %%xmm9; mov %0, %%r10; movq $0, (%0)" ::"r"(where) : "xmm9", "r10", "memory");
#else
    __asm__ volatile("fmov d9, %0; mov x10, %0; str xzr, [%0]" ::"r"(where) : "d9", "x10", "memory");
#endif
}

static void clobber(void)
{
#if defined(__x86_64__)
    __asm__ volatile("inc %r15; std");
#else
    __asm__ volatile("add x18, x18, 1; add x28, x28, 1; fmov d13, xzr; fmov d14, xzr; fmov d15, xzr");
#endif
}

void act(long deed, void *window, long at, double f0, float f1, double f2, double f3, double f4, double f5, double f6,
         double f7, float f8, int i3, long i4, long i5, long i6, void *p7, int i8, double f9, void *last)
{
    long *data = window;
    switch (deed) {
    case ECHO: {
        double seen[] = {f0, f1, f2, f3, f4, f5, f6, f7, f8, i3, i4, i5, i6, p7 == last, i8, f9};
        memcpy(last, seen, sizeof seen);
        puts("not for the user's eyes");
        break;
    }
    case LOCATE: data[0] = getpid(), data[1] = (long)&deed, data[2] = (long)malloc(1), data[3] = (long)stdout; break;
    case STORE: data[at] = 1; break; /* store */
    case STORE_LOCKED: data[0]++, pthread_mutex_lock(&lock), data[at] = 1, pthread_mutex_unlock(&lock); break;
    case KNOWN_REGISTERS: fault_with_known_registers(data + at); break;
    case COPY: memcpy(data, last, (size_t)at), forever = 1; break; /* copy */
    case POKE_IN_THREAD: in_thread(poke, data + at); break;
    case OVERFLOW: data[0] = recurse(0); break;
    case OVERFLOW_IN_THREAD: in_thread(overflow, NULL); break;
    case JUMP: ((void (*)(void))at)(), forever = 1; break;
    case SPIN: while (forever) {} break; /* spin */
    case EXIT: exit((int)at); /* exit */
    case ASSERT: assert(at == 0); break; /* assert */
    case READ_STACK: data[0] = ((volatile long *)__builtin_frame_address(0))[-20000]; break;
    case ROUND_UP: fesetround(FE_UPWARD); break;
    case CLOBBER: clobber(); break;
    }
}
