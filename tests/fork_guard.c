// Before GCC 15, ASan's malloc does not survive a fork: a lock that another thread held stays held
// in the child, which then hangs. This takes those locks around a fork, as the C library does.
#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/single_threaded.h>

#define STORE_TRACE "_ZN11__sanitizer13StackDepotPutENS_10StackTraceE"

void lock_allocator(void) __asm__("_ZN6__lsan13LockAllocatorEv");
void unlock_allocator(void) __asm__("_ZN6__lsan15UnlockAllocatorEv");

typedef struct {
    const void *frames;
    uint32_t count, tag;
} StackTrace;

// ASan's table of stack traces has a million locks, so the linker routes its callers through one.
uint32_t store_trace(StackTrace trace) __asm__("__real_" STORE_TRACE);
uint32_t store_trace_guarded(StackTrace trace) __asm__("__wrap_" STORE_TRACE);

static pthread_rwlock_t traces_lock = PTHREAD_RWLOCK_INITIALIZER;
static _Thread_local bool is_forking;

uint32_t store_trace_guarded(StackTrace trace) {
    if (__libc_single_threaded || is_forking)
        return store_trace(trace);
    pthread_rwlock_rdlock(&traces_lock);
    uint32_t id = store_trace(trace);
    pthread_rwlock_unlock(&traces_lock);
    return id;
}

static void lock(void) {
    pthread_rwlock_wrlock(&traces_lock);
    lock_allocator();
    is_forking = true;
}

static void unlock_parent(void) {
    is_forking = false;
    unlock_allocator();
    pthread_rwlock_unlock(&traces_lock);
}

// The lock is made anew, because the thread that holds it has another ID here.
static void unlock_child(void) {
    is_forking = false;
    unlock_allocator();
    pthread_rwlock_init(&traces_lock, NULL);
}

__attribute__((constructor)) void guard_forks(void);

void guard_forks(void) {
    pthread_atfork(lock, unlock_parent, unlock_child);
}

// Those locks need ASan linked statically. It then takes over libjack's `new` but not its `delete`.
// A fork also copies the page tables of the freed memory that ASan holds back, so that is bounded.
const char *default_options(void) __asm__("__asan_default_options");

const char *default_options(void) {
    return "alloc_dealloc_mismatch=0:quarantine_size_mb=64";
}
