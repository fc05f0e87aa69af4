// Checks that end the program, and say where and why.
#ifndef CHECK_H
#define CHECK_H

#include <ignatius.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static inline void check(bool holds, const char *claim, const char *file, int line) {
    if (!holds) {
        fprintf(stderr, "%s:%d: not so: %s\n", file, line, claim);
        fprintf(stderr, "the latest message: %s\n", ignatius_message());
        exit(EXIT_FAILURE);
    }
}

#define CHECK(claim) check(claim, #claim, __FILE__, __LINE__)
#define OK(call) CHECK((call) == IGNATIUS_STATUS_OK)
// The call fails with this status, and its message has these words.
#define FAILS(call, status, words)                                                                 \
    CHECK((call) == IGNATIUS_STATUS_##status && strstr(ignatius_message(), words))

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

// A cell of a flat grid.
static inline IgnatiusCell at(int32_t row, int32_t col) {
    return (IgnatiusCell){row, col, 0};
}

static inline bool same(IgnatiusCell a, IgnatiusCell b) {
    return a.row == b.row && a.col == b.col && a.plane == b.plane;
}

#endif
