// MIN and MAX read each operand once. sysmon sleeps until MIN(soon, nexttimer()): if the timer went
// away between two readings, it would sleep for ever, and no time slice would end again.
#include "tests/unit/unit.h"

static int readings;

static int64_t vanishingtimer(void) {
    return readings++ == 0 ? 5 : FOREVER;
}

int main(void) {
    CHECK(MIN(10, vanishingtimer()) == 5 && readings == 1);
    readings = 0;
    CHECK(MAX(MIN(vanishingtimer(), 10), MAX(1, 2)) == 5 && readings == 1);
    CHECK(MIN(-1, INT64_C(1) << 40) == -1 && MAX(-1, INT64_C(1) << 40) == INT64_C(1) << 40);
}
