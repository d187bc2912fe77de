/* Logs a game's clock as C games keep it, for "dandy drift" to judge.
 *
 *   clocks float|double|millis START FRAMES FORMAT
 *
 * START is the clock's first reading in seconds, and FORMAT prints a reading. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(int argc, char **argv) {
    if (argc != 5) {
        fputs("usage: clocks float|double|millis START FRAMES FORMAT\n", stderr);
        return 2;
    }
    double precise = atof(argv[2]);
    float single = (float)precise;
    long millis = (long)(precise * 1000);

    for (long frame = 0; frame < atol(argv[3]); frame++) {
        double time = !strcmp(argv[1], "float") ? single : !strcmp(argv[1], "double") ? precise : millis / 1000.0;
        printf("{\"frame\": %ld, \"time\": ", frame);
        printf(argv[4], time);
        puts("}");

        single += 1.0f / 60;
        precise += 1.0 / 60;
        millis += 1000 / 60;
    }
    return 0;
}
