// Input validator: holds standard input to the statement, byte for byte.
// Exits with 42 if it is valid, and with 43 if not.

#include <cstdio>
#include <cstdlib>

static int current;
static long line = 1;

static void require(bool holds, const char *expected) {
    if (holds) return;
    std::fprintf(stderr, "line %ld: expected %s\n", line, expected);
    std::exit(43);
}

static void take(bool is_right, const char *expected) {
    require(is_right, expected);
    if (current == '\n') line++;
    current = std::getchar();
}

static int take_side() {
    const char *expected = "a number from 2 to 100";
    int side = 0;
    while (current >= '0' && current <= '9') {
        side = side * 10 + (current - '0');
        take(side >= 1 && side <= 100, expected);
    }
    require(side >= 2, expected);
    return side;
}

int main() {
    current = std::getchar();
    do {
        int rows = take_side();
        take(current == ' ', "one space");
        int cols = take_side();
        take(current == '\n', "the end of the line");
        for (int row = 0; row < rows; row++) {
            for (int col = 0; col < cols; col++) {
                if (row == 0 && col == 0) require(current == '.', "'.' on the start");
                if (row == rows - 1 && col == cols - 1) require(current != 'X', "a safe target");
                bool is_monster = current >= '1' && current <= '9';
                take(current == '.' || current == 'X' || is_monster, "'.', 'X' or '1' to '9'");
            }
            take(current == '\n', "the end of the line");
        }
    } while (current != EOF);
    return 42;
}
