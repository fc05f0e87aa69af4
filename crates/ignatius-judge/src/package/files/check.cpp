// Output validator: accepts every optimal route.
//
//     check INPUT ANSWER FEEDBACK_DIR [case_sensitive] [space_change_sensitive] < OUTPUT
//
// Exits with 42 to accept and 43 to reject, and gives the reason in judgemessage.txt. It finds the
// best time itself, and does not read the answer file.

#include <cctype>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <functional>
#include <queue>
#include <sstream>
#include <string>
#include <utility>
#include <vector>

using std::string;
using std::to_string;
typedef std::vector<string> Maze;

static const int STEPS[4][2] = {{0, -1}, {1, 0}, {0, 1}, {-1, 0}};

static string feedback_dir;
static bool case_sensitive, space_sensitive;
static int case_number;

// The output's current word (empty at its end), its line, and the blanks before it.
static string word, gap;
static long line = 1;

// Reads at most 64 bytes, more than any right word has, so junk cannot fill the memory.
static void advance() {
    word.clear();
    gap.clear();
    int byte, newlines = 0;
    while ((byte = std::getchar()) != EOF && std::isspace(byte)) {
        if (byte == '\n') {
            line++;
            gap = newlines == 0 ? "" : "\n";  // Blanks at the end of a line do not count.
            newlines = 1;
        }
        if (gap.size() < 2) gap += static_cast<char>(byte);
    }
    for (; byte != EOF && !std::isspace(byte) && word.size() < 64; byte = std::getchar()) {
        word += std::isprint(byte) ? static_cast<char>(byte) : '?';
    }
    std::ungetc(byte, stdin);
}

static void reject(const string &expected) {
    std::ofstream message((feedback_dir + "/judgemessage.txt").c_str());
    message << "case " << case_number << ", line " << line << ": expected " << expected
            << ", found " << (word.empty() ? "the end of the output" : "`" + word + "`") << "\n";
    message.close();
    std::exit(43);
}

static bool word_is(const string &text) {
    if (case_sensitive || word.size() != text.size()) return word == text;
    for (size_t i = 0; i < text.size(); i++) {
        if (std::tolower(word[i]) != std::tolower(text[i])) return false;
    }
    return true;
}

// Uses up the words of one line, which must be `text`.
static void expect_line(const string &text, bool is_first = false) {
    std::istringstream words(text);
    string expected, blanks = is_first ? "" : "\n";
    for (; words >> expected; blanks = " ") {
        if (!word_is(expected)) reject("`" + expected + "` in `" + text + "`");
        if (space_sensitive && gap != blanks) reject("the spacing of `" + text + "`");
        advance();
    }
}

// The seconds that entering a cell takes, or 0 for a trap or a cell outside.
static int cost(const Maze &maze, int row, int col) {
    if (row < 0 || col < 0 || row >= (int)maze.size() || col >= (int)maze[0].size()) return 0;
    char cell = maze[row][col];
    return cell == 'X' ? 0 : cell == '.' ? 1 : 1 + (cell - '0');
}

// Each cell's time to the target, or -1, by Dijkstra's algorithm.
static std::vector<int> times_to_go(const Maze &maze) {
    int cols = maze[0].size();
    std::vector<int> to_go(maze.size() * cols, -1);
    typedef std::pair<int, int> Entry;
    std::priority_queue<Entry, std::vector<Entry>, std::greater<Entry> > queue;
    queue.push(Entry(0, to_go.size() - 1));
    while (!queue.empty()) {
        int time = queue.top().first, cell = queue.top().second;
        queue.pop();
        if (to_go[cell] >= 0) continue;
        to_go[cell] = time;
        time += cost(maze, cell / cols, cell % cols);
        for (const auto &step : STEPS) {
            int row = cell / cols + step[0], col = cell % cols + step[1];
            if (cost(maze, row, col)) queue.push(Entry(time, row * cols + col));
        }
    }
    return to_go;
}

static string name(int row, int col) { return "(" + to_string(row) + "," + to_string(col) + ")"; }

// Follows the output for as long as each of its steps keeps to an optimal route.
static void check_route(const Maze &maze, const std::vector<int> &to_go) {
    int cols = maze[0].size(), row = 0, col = 0, clock = 0;
    while (to_go[row * cols + col] > 0) {
        string start = to_string(++clock) + "s:" + name(row, col) + "->", choices;
        const int *taken = nullptr;
        for (const auto &step : STEPS) {
            int r = row + step[0], c = col + step[1], seconds = cost(maze, r, c);
            if (!seconds || seconds + to_go[r * cols + c] != to_go[row * cols + col]) continue;
            choices += (choices.empty() ? "`" : " or `") + start + name(r, c) + "`";
            if (word_is(start + name(r, c))) taken = step;
        }
        if (!taken) reject("an optimal step, " + choices);
        row += taken[0];
        col += taken[1];
        expect_line(start + name(row, col));
        for (int second = 1; second < cost(maze, row, col); second++) {
            expect_line(to_string(++clock) + "s:FIGHT AT " + name(row, col));
        }
    }
}

static int judge_error(const char *message) {
    std::fprintf(stderr, "%s\n", message);
    return 3;
}

int main(int argc, char **argv) {
    if (argc < 4) return judge_error("usage: check INPUT ANSWER FEEDBACK_DIR < OUTPUT");
    feedback_dir = argv[3];
    for (int i = 4; i < argc; i++) {
        if (argv[i] == string("case_sensitive")) case_sensitive = true;
        if (argv[i] == string("space_change_sensitive")) space_sensitive = true;
    }

    std::ifstream input(argv[1]);
    advance();
    for (int rows, cols; input >> rows >> cols;) {
        if (rows < 1 || cols < 1) return judge_error("the input has an empty maze");
        Maze maze(rows);
        for (string &row : maze) {
            if (!(input >> row) || (int)row.size() != cols) return judge_error("a bad input row");
        }
        bool is_first = ++case_number == 1;
        std::vector<int> to_go = times_to_go(maze);
        if (to_go[0] < 0) {
            expect_line("God please help our poor hero.", is_first);
        } else {
            expect_line("It takes " + to_string(to_go[0]) +
                            " seconds to reach the target position, let me show you the way.",
                        is_first);
            check_route(maze, to_go);
        }
        expect_line("FINISH");
    }
    if (!input.eof()) return judge_error("cannot read the input");
    if (!word.empty()) reject("the end of the output");
    return 42;
}
