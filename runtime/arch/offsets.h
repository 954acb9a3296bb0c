// offsets.h: where switch.S finds the fields of a G. sched/goroutine.c checks these.
#ifndef GOLET_RUNTIME_OFFSETS_H
#define GOLET_RUNTIME_OFFSETS_H

#define G_DATA_TOP 0
#define G_RESULT 24
#define G_SP 72
#define G_STACK_HI 88
#define G_SPLIT 96

#endif
