// netpoll.h: the network poller. A goroutine that waits for a socket or a pipe parks here, and
// holds no thread. Ms ask epoll what is ready when they run out of work, and one idle M at a time
// blocks in it, until the next timer is due.
#ifndef GOLET_RUNTIME_NETPOLL_H
#define GOLET_RUNTIME_NETPOLL_H

#include "runtime/os/os.h"

// ---- For the scheduler (poller.c)

bool netpollwaiting(void);        // some goroutine is parked on a descriptor
bool netpoll(void);               // does not block; true if it has put goroutines on this P's queue
bool netpollblock(void);          // for an M with no P; false if there was no call for it to wait
void netpollwake(int64_t when);   // a timer has been set, perhaps before the blocked M's deadline
void netpolloverdue(int64_t now); // for sysmon

// ---- Between the poller and the descriptors (descriptor.c)

typedef struct PollDesc PollDesc;
enum { POLL_READ, POLL_WRITE };

extern _Atomic int64_t netpollwaiters;
int netpollopen(int fd, PollDesc *pd);   // returns errno
G *netpollready(PollDesc *pd, int mode); // the goroutine to wake, if any

#endif
