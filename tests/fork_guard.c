// Before GCC 15, ASan's malloc does not survive a fork: a lock that another thread held stays held
// in the child, which then hangs. This takes those locks around a fork, as the C library does.
#include <pthread.h>
#include <sys/single_threaded.h>

void lock_allocator(void) __asm__("_ZN6__lsan13LockAllocatorEv");
void unlock_allocator(void) __asm__("_ZN6__lsan15UnlockAllocatorEv");
void lock_stack_traces(void) __asm__("_ZN11__sanitizer17StackDepotLockAllEv");
void unlock_stack_traces(void) __asm__("_ZN11__sanitizer19StackDepotUnlockAllEv");

static _Thread_local int is_locked;

static void lock(void) {
    is_locked = !__libc_single_threaded;
    if (!is_locked)
        return;
    lock_allocator();
    lock_stack_traces();
}

static void unlock(void) {
    if (!is_locked)
        return;
    unlock_stack_traces();
    unlock_allocator();
}

__attribute__((constructor)) void guard_forks(void);

void guard_forks(void) {
    pthread_atfork(lock, unlock, unlock);
}

// Those locks need ASan linked statically. It then takes over libjack's `new` but not its `delete`.
const char *default_options(void) __asm__("__asan_default_options");

const char *default_options(void) {
    return "alloc_dealloc_mismatch=0";
}
