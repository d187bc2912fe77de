/* Tower: climb a tower of ledges before each floor's candle burns down.
   Its argument plants a mistake: unordered, outside, crash, hang or deep. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LEFT = 1, RIGHT = 2, JUMP = 4, BELL = 8, WIDTH = 64, BATS = 5, CANDLE = 240, SLOTS = 16 };

struct bat { int x, hunger; };
static struct world {
    uint32_t dice;
    int x, floor, stairs, candle, oil, held, crumbs, rung, rungAt, frame;
    struct bat bats[BATS];
} w, saved[4];

static const char *mistake = "";
static int planted(const char *name) { return strcmp(mistake, name) == 0; }
static int rungOutside;
static void *sprites[BATS];

static int roll(int n) {
    w.dice = w.dice * 1664525u + 1013904223u;
    return (w.dice >> 16) % n;
}

static void enter(int floor) {
    w.floor = floor, w.x = WIDTH / 2, w.candle = CANDLE;
    w.stairs = roll(2) ? roll(6) : WIDTH - 1 - roll(6);
    printf("{\"reached\":\"floor/%d\"}\n", floor);
}

/* The first bats to come get the crumbs. */
static void feed(void) {
    struct bat *order[SLOTS] = {0};
    for (int i = 0; i < BATS; i++) {
        size_t slot = planted("unordered") ? (uintptr_t)sprites[i] * 0x9e3779b97f4a7c15u >> 60 : (size_t)i;
        while (order[slot]) slot = (slot + 1) % SLOTS;
        order[slot] = &w.bats[i];
    }
    for (int slot = 0; slot < SLOTS; slot++)
        if (order[slot] && w.crumbs > 0) order[slot]->hunger = 0, w.crumbs--;
}

static void step(int held) {
    int pressed = held & ~w.held, *rung = planted("outside") ? &rungOutside : &w.rung;
    w.held = held, w.frame++;
    w.x += (held & RIGHT && w.x < WIDTH - 1) - (held & LEFT && w.x > 0);
    if (pressed & BELL) {
        w.rungAt = w.frame;
        if (++*rung % 5 == 0) w.crumbs += 2, feed();
    }
    if (planted("crash") && pressed == (JUMP | LEFT) && w.rungAt == w.frame - 1) *(volatile int *)0 = 1;
    if (pressed & JUMP && w.x == 0) /* the wall is climbed two stones at a time */
        for (volatile int stone = planted("hang") ? w.candle % 16 == 3 : 0; stone != 8; stone = (stone + 2) % 16) {}
    for (int i = 0; i < BATS; i++) w.bats[i].x = (w.bats[i].x + roll(3) + WIDTH - 1) % WIDTH, w.bats[i].hunger++;
    if (pressed & JUMP && abs(w.x - w.stairs) < 4) {
        if (w.oil > 0 || planted("deep")) w.oil--;
        enter(w.floor + 1);
    }
    if (w.oil < 0) puts("{\"fail\":\"the oil is below zero\"}");
    if (--w.candle == 0 || w.floor == 16) puts("{\"over\":true}");
}

int main(int argc, char **argv) {
    char line[256];
    unsigned n;
    if (argc > 1) mistake = argv[1];
    for (int i = 0; i < BATS; i++) sprites[i] = malloc(100);
    while (fgets(line, sizeof line, stdin)) {
        if (!strncmp(line, "hello", 5)) puts("{\"dandy\":1,\"buttons\":[\"left\",\"right\",\"jump\",\"bell\"],\"snapshots\":true}");
        else if (sscanf(line, "step %u", &n) == 1) step(n);
        else if (!strncmp(line, "state", 5)) {
            printf("{\"floor\":%d,\"candle\":%d,\"oil\":%d,\"rung\":%d}\n", w.floor, w.candle, w.oil, w.rung + rungOutside);
            printf("{\"object\":\"climber\",\"x\":%d,\"y\":%d}\n", w.x, -8 * w.floor);
            for (int i = 0; i < BATS; i++) printf("{\"object\":\"bat_%d\",\"x\":%d,\"y\":%d,\"hunger\":%d}\n", i, w.bats[i].x, -8 * w.floor - 4, w.bats[i].hunger);
        } else if (sscanf(line, "start %u", &n) == 1) w = (struct world){.dice = n, .oil = 13, .rungAt = -9}, rungOutside = 0, enter(0);
        else if (sscanf(line, "save %u", &n) == 1) saved[n % 4] = w;
        else if (sscanf(line, "load %u", &n) == 1) w = saved[n % 4];
        puts("ok");
        fflush(stdout);
    }
}
