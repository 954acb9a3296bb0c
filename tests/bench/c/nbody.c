// nbody.c: the twin of ../compute/nbody.gl.
#include <math.h>

#include "bench.h"

enum { PLANETS = 7, BODIES = PLANETS + 1 };
static const double DT = 0.001;

typedef struct {
    double x, y, z;
} Vec;

typedef struct {
    Vec pos, vel;
    double mass;
} Body;

static Vec add(Vec a, Vec b) {
    return (Vec){a.x + b.x, a.y + b.y, a.z + b.z};
}

static Vec sub(Vec a, Vec b) {
    return (Vec){a.x - b.x, a.y - b.y, a.z - b.z};
}

static Vec times(Vec a, double k) {
    return (Vec){a.x * k, a.y * k, a.z * k};
}

static double dot(Vec a, Vec b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static void advance(Body *bodies) {
    for (Body *a = bodies; a < bodies + BODIES; a++) {
        for (Body *b = a + 1; b < bodies + BODIES; b++) {
            Vec d = sub(a->pos, b->pos);
            double square = dot(d, d), k = DT / (square * sqrt(square));
            a->vel = sub(a->vel, times(d, k * b->mass));
            b->vel = add(b->vel, times(d, k * a->mass));
        }
    }
    for (Body *b = bodies; b < bodies + BODIES; b++)
        b->pos = add(b->pos, times(b->vel, DT));
}

static double energy(const Body *bodies) {
    double e = 0;
    for (const Body *a = bodies; a < bodies + BODIES; a++) {
        e += a->mass * dot(a->vel, a->vel) / 2;
        for (const Body *b = a + 1; b < bodies + BODIES; b++) {
            Vec d = sub(a->pos, b->pos);
            e -= a->mass * b->mass / sqrt(dot(d, d));
        }
    }
    return e;
}

int main(int argc, char **argv) {
    int64_t steps = scaled(2400000, argv);
    Body bodies[BODIES] = {{.mass = 1}};
    double radius = 1;
    for (int i = 0; i < PLANETS; i++) {
        double side = 1 - 2 * (i % 2);
        bodies[i + 1] =
            (Body){{side * radius, 0, 0.01 * i}, {0, side / sqrt(radius), 0}, 1e-5 * (i + 1)};
        radius *= 1.7;
    }
    for (int64_t step = 0; step < steps; step++)
        advance(bodies);
    printf("%" PRId64 " %.6e %.4f %.4f\n", steps, energy(bodies), bodies[1].pos.x, bodies[1].pos.y);
}
