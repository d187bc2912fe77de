/* Twins: two crashes and two hangs, of which none says a word. */
#include <stdio.h>
#include <string.h>

static volatile int *volatile nowhere, level;
__attribute__((noinline)) static void fire(void) { *nowhere = 1; }
__attribute__((noinline)) static void jump(void) { *nowhere = 2; }
__attribute__((noinline)) static void sink(void) { level--; }
__attribute__((noinline)) static void swim(void) { for (;;) sink(); }
__attribute__((noinline)) static void wade(void) { for (;;) level++; }

int main(int argc, char **argv) {
    char line[256];
    int buttons, frame = 0, hangs = argc > 1 && !strcmp(argv[1], "hang");
    while (fgets(line, sizeof line, stdin)) {
        if (!strncmp(line, "hello", 5)) puts("{\"dandy\":1,\"buttons\":[\"a\",\"b\"]}");
        if (!strncmp(line, "state", 5)) printf("{\"age\":%d}\n", frame);
        if (sscanf(line, "step %d", &buttons) == 1 && ++frame > 20 && buttons) (buttons & 1 ? hangs ? swim : fire : hangs ? wade : jump)();
        puts("ok");
        fflush(stdout);
    }
}
