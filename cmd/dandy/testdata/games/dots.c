/* Dots: ten objects that drift, as the least that a game can be. */
#include <stdio.h>
#include <string.h>

int main(void) {
    char line[256];
    int x[10] = {0}, y[10] = {0};
    unsigned n;
    while (fgets(line, sizeof line, stdin)) {
        if (!strncmp(line, "state", 5))
            for (int i = 0; i < 10; i++) printf("{\"object\":\"dot_%d\",\"x\":%d,\"y\":%d}\n", i, x[i], y[i]);
        else if (sscanf(line, "step %u", &n) == 1)
            for (int i = 0; i < 10; i++) x[i] = (x[i] + i + (n & 1)) % 320, y[i] = (y[i] + (n >> 1 & 1)) % 240;
        else if (!strncmp(line, "hello", 5)) puts("{\"dandy\":1,\"buttons\":[\"right\",\"down\"]}");
        puts("ok");
        fflush(stdout);
    }
}
