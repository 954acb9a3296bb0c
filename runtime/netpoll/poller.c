// poller.c: asks epoll which descriptors are ready, and makes their goroutines runnable.
#include <errno.h>
#include <poll.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "runtime/netpoll/netpoll.h"
#include "runtime/sched/sched.h"

enum { MAX_EVENTS = 128 };

_Atomic int64_t netpollwaiters;

static int epoll_fd, wake_fd;
static _Atomic bool is_blocked;       // some M is the poller
static _Atomic int64_t blocked_until; // 0 if it need not be woken
static _Atomic int64_t polls;

static int createpoller(void) {
    epoll_fd = epoll_create1(EPOLL_CLOEXEC);
    wake_fd = epoll_fd < 0 ? -1 : eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    if (wake_fd >= 0 &&
        epoll_ctl(epoll_fd, EPOLL_CTL_ADD, wake_fd, &(struct epoll_event){EPOLLIN}) == 0)
        return 0;
    int error = errno;
    if (epoll_fd >= 0)
        close(epoll_fd);
    if (wake_fd >= 0)
        close(wake_fd);
    return error;
}

// Returns errno. Package os calls this as soon as it opens a file, because timers need the poller
// too, and by the first sleep there may be no descriptors left.
int64_t netpollstart(void) {
    static Lock starting;
    static _Atomic bool is_started;
    if (is_started)
        return 0;
    lock(&starting);
    int error = is_started ? 0 : createpoller();
    is_started = !error;
    unlock(&starting);
    return error;
}

static void netpollinit(void) {
    int error = (int)netpollstart();
    if (error)
        exhausted("cannot start the poller: %s", strerror(error));
}

// Edge-triggered: a descriptor is registered once, and its owner reads or writes until EAGAIN.
int netpollopen(int fd, PollDesc *pd) {
    netpollinit();
    struct epoll_event event = {EPOLLIN | EPOLLOUT | EPOLLRDHUP | EPOLLET, {.ptr = pd}};
    return epoll_ctl(epoll_fd, EPOLL_CTL_ADD, fd, &event) == 0 ? 0 : errno;
}

bool netpollwaiting(void) {
    return atomic_load(&netpollwaiters) > 0;
}

// epoll_wait counts in milliseconds, so ppoll does the last part of a wait.
static int waitforevents(struct epoll_event *events, int64_t duration) {
    if (duration > 0 && duration < 2 * MILLISECOND) {
        if (ppoll(&(struct pollfd){epoll_fd, POLLIN}, 1, &(struct timespec){0, duration}, NULL) <=
            0)
            return 0;
        duration = 0;
    }
    int64_t milliseconds = duration / MILLISECOND;
    return epoll_wait(epoll_fd, events, MAX_EVENTS,
                      milliseconds > INT32_MAX ? -1 : (int)MAX(milliseconds - 1, 0));
}

// The goroutines go on this M's P's queue, or the global one if it has none. Returns how many.
static int dispatch(const struct epoll_event *events, int count) {
    static const uint32_t wanted[] = {EPOLLIN | EPOLLRDHUP | EPOLLHUP | EPOLLERR,
                                      EPOLLOUT | EPOLLHUP | EPOLLERR};
    int woken = 0;
    tracewaker = BY_POLLER;
    for (int i = 0; i < count; i++) {
        for (int mode = POLL_READ; events[i].data.ptr && mode <= POLL_WRITE; mode++) {
            G *gp = events[i].events & wanted[mode] ? netpollready(events[i].data.ptr, mode) : NULL;
            if (!gp)
                continue;
            casgstatus(gp, Gwaiting, Grunnable);
            if (getm()->p && !settings.seeded) {
                TRACE(EV_QUEUE, TO_LOCAL, .g = gp->goid, .b = getm()->p->id);
                runqput(&getm()->p->runq, gp);
            } else {
                orphan(gp);
            }
            woken++;
        }
    }
    netpollwaiters -= woken; // only now, or the deadlock check might find them nowhere
    polls++;
    tracewaker = BY_GOROUTINE;
    return woken;
}

bool netpoll(void) {
    struct epoll_event events[MAX_EVENTS];
    return netpollwaiting() && !is_blocked && dispatch(events, waitforevents(events, 0)) > 0;
}

bool netpollblock(void) {
    if ((!netpollwaiting() && nexttimer() == FOREVER) || atomic_exchange(&is_blocked, true))
        return false;
    netpollinit();
    blocked_until = FOREVER; // first: a timer that the next line misses will then wake us
    int64_t until = nexttimer(), expected = FOREVER;
    atomic_compare_exchange_strong(&blocked_until, &expected, until);
    struct epoll_event events[MAX_EVENTS];
    TRACE(EV_THREAD, M_POLLS, .b = getm()->id);
    int count = waitforevents(events, until - nanotime());
    TRACE(EV_THREAD, M_WAKES, .b = getm()->id);
    blocked_until = 0;
    for (int i = 0; i < count; i++) {
        if (!events[i].data.ptr)
            eventfd_read(wake_fd, &(eventfd_t){0});
    }
    is_blocked = false;
    dispatch(events, count);
    return true;
}

void netpollwake(int64_t when) {
    if (when < blocked_until && atomic_exchange(&blocked_until, 0))
        eventfd_write(wake_fd, 1);
}

// If no M has polled since sysmon last looked, they are all too busy to.
void netpolloverdue(int64_t now) {
    static int64_t polls_seen, seen_at;
    if (now - seen_at < MILLISECOND)
        return;
    if (polls == polls_seen && netpoll())
        wakep();
    polls_seen = polls;
    seen_at = now;
}
