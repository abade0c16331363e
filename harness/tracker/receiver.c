#include "harness/tracker/receiver.h"

#include "common/number.h"

#include <arpa/inet.h>
#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

#define OWN_HOST "127.0.0.1"

enum { LARGEST_DATAGRAM = 65536, SETTLING_MS = 1, IDLE_MS = 50 };

struct Receiver {
    Tracker *tracker;
    char *place;
    int socket;
    GThread *thread;
    atomic_bool closing, has_heard;

    in_addr_t sender; // the computer that sent the first pose; INADDR_ANY until then
};

static double clock_s(void) {
    return (double)g_get_monotonic_time() / G_USEC_PER_SEC;
}

static void receive_one(Receiver *receiver, char *datagram) {
    struct sockaddr_in from = {0};
    ssize_t size = recvfrom(receiver->socket, datagram, LARGEST_DATAGRAM, MSG_DONTWAIT,
                            (struct sockaddr *)&from, &(socklen_t){sizeof from});
    if (size < 0 || (receiver->sender != INADDR_ANY && from.sin_addr.s_addr != receiver->sender))
        return;
    receiver->has_heard = true;
    if (tracker_take(receiver->tracker, datagram, size, ntohs(from.sin_port), clock_s()))
        receiver->sender = from.sin_addr.s_addr;
}

static void *receive(void *context) {
    Receiver *receiver = context;
    sigset_t all; // signals are for the thread that reads the keys
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, NULL);
    g_autofree char *datagram = g_malloc(LARGEST_DATAGRAM);
    while (!receiver->closing) {
        int wait_ms = tracker_settle(receiver->tracker, clock_s()) ? SETTLING_MS : IDLE_MS;
        if (poll(&(struct pollfd){receiver->socket, POLLIN, 0}, 1, wait_ms) > 0)
            receive_one(receiver, datagram);
    }
    return NULL;
}

static bool parse_place(const char *place, struct sockaddr_in *address, GError **error) {
    const char *colon = strrchr(place, ':');
    g_autofree char *host = colon ? g_strndup(place, colon - place) : g_strdup(OWN_HOST);
    int64_t port;
    if (!integer_parse(colon ? colon + 1 : place, 1, UINT16_MAX, &port, NULL) ||
        inet_pton(AF_INET, g_ascii_strcasecmp(host, "localhost") == 0 ? OWN_HOST : host,
                  &address->sin_addr) != 1)
        return fail_call(error,
                         "'%s' is no place to listen for a tracker. Give a port from 1 to 65535, "
                         "such as 9000. For a sender on another device, put an IPv4 address of "
                         "this computer before it, or 0.0.0.0 for all: 0.0.0.0:9000",
                         place);
    address->sin_family = AF_INET;
    address->sin_port = htons((uint16_t)port);
    return true;
}

static const char *advice_on(int fault) {
    if (fault == EADDRINUSE)
        return "End the program that listens there, such as 'earshot tracker', or choose another "
               "port, here and in the sender";
    if (fault == EADDRNOTAVAIL)
        return "Name an address of this computer, not the sender's, or 0.0.0.0 for all of them";
    return "Choose a port above 1023, here and in the sender";
}

Receiver *receiver_open(const char *place, GError **error) {
    struct sockaddr_in address = {0};
    if (!parse_place(place, &address, error))
        return NULL;
    char host[INET_ADDRSTRLEN];
    inet_ntop(AF_INET, &address.sin_addr, host, sizeof host);

    g_autoptr(Receiver) receiver = g_new0(Receiver, 1);
    receiver->tracker = tracker_new();
    receiver->place = g_strdup_printf("%s:%d", host, ntohs(address.sin_port));
    receiver->socket = socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    if (receiver->socket < 0 ||
        bind(receiver->socket, (struct sockaddr *)&address, sizeof address) != 0) {
        int fault = errno;
        return fail_null(error, "cannot listen for a tracker on %s: %s. %s", receiver->place,
                         g_strerror(fault), advice_on(fault));
    }
    receiver->thread = g_thread_try_new("tracker", receive, receiver, error);
    return receiver->thread ? g_steal_pointer(&receiver) : NULL;
}

void receiver_close(Receiver *receiver) {
    receiver->closing = true;
    if (receiver->thread)
        g_thread_join(receiver->thread);
    if (receiver->socket >= 0)
        close(receiver->socket);
    tracker_free(receiver->tracker);
    g_free(receiver->place);
    g_free(receiver);
}

Tracker *receiver_tracker(const Receiver *receiver) {
    return receiver->tracker;
}

const char *receiver_place(const Receiver *receiver) {
    return receiver->place;
}

bool receiver_has_heard(const Receiver *receiver) {
    return receiver->has_heard;
}
