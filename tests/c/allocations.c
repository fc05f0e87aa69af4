// Once warm, a route into the caller's buffer allocates nothing. The linker's option --wrap sends
// the library's calls of malloc to __wrap_malloc, and so on.
#include "check.h"
#include <math.h>

static size_t allocations;

#define COUNTED(result, name, parameters, arguments)                                               \
    result __real_##name parameters;                                                               \
    result __wrap_##name parameters {                                                              \
        allocations++;                                                                             \
        return __real_##name arguments;                                                            \
    }

// clang-format off
COUNTED(void *, malloc, (size_t size), (size))
COUNTED(void *, calloc, (size_t count, size_t size), (count, size))
COUNTED(void *, realloc, (void *old, size_t size), (old, size))
COUNTED(int, posix_memalign, (void **out, size_t alignment, size_t size), (out, alignment, size))
// clang-format on

enum { SIDE = 60, CELLS = SIDE * SIDE };

static IgnatiusSolver *solver;
static IgnatiusSearch *search;
static IgnatiusRoute *route;
static IgnatiusCell cells[CELLS];

static void read_route(IgnatiusCell goal) {
    static double times[CELLS];
    IgnatiusRouteSummary summary;
    size_t count;
    OK(ignatius_route_summary(route, &summary));
    OK(ignatius_route_copy_waypoints(route, cells, CELLS, &count));
    OK(ignatius_route_copy_times(route, times, CELLS, &count));
    OK(ignatius_route_copy_cells(route, cells, CELLS, &count));
    CHECK(summary.found && same(cells[count - 1], goal) && times[count - 1] == summary.cost);
}

// Asks for some routes, whole, in slices and from a prepared map, and counts what that allocates.
static size_t allocations_of_routes(const IgnatiusGrid *grid, const IgnatiusPreparedMap *map) {
    const size_t before = allocations;
    for (int32_t col = 0; col < SIDE; col += 22) {
        const IgnatiusCell start = at(0, SIDE - 1 - col), goal = at(SIDE - 2, col);
        OK(ignatius_grid_route(grid, solver, start, goal, NULL, route));
        read_route(goal);

        IgnatiusSearchProgress progress = {0};
        OK(ignatius_search_begin(search, grid, &start, 1, &goal, 1, NULL));
        while (!progress.finished) {
            OK(ignatius_search_advance(search, 5000, route, &progress));
        }
        read_route(goal);

        double cost;
        size_t count;
        OK(ignatius_prepared_map_cost(map, solver, start, goal, &cost));
        OK(ignatius_prepared_map_waypoints(map, solver, start, goal, cells, CELLS, &count));
        OK(ignatius_prepared_map_cells(map, solver, start, goal, cells, CELLS, &count));
        CHECK(cost < INFINITY && same(cells[count - 1], goal));
    }
    return allocations - before;
}

int main(void) {
    static uint8_t classes[CELLS];
    for (int index = 0; index < CELLS; index++) {
        const bool is_wall = index / SIDE % 7 == 3 && index % SIDE % 11 > 2;
        classes[index] = (uint8_t)(is_wall ? 0 : 1 + index * index / 13 % 3);
    }
    const char *const moves[] = {"4", "8"};
    for (size_t i = 0; i < COUNT(moves); i++) {
        IgnatiusRules *rules;
        IgnatiusGrid *grids[3];
        OK(ignatius_rules_new(&rules));
        OK(ignatius_rules_set(rules, "moves", moves[i]));
        OK(ignatius_rules_set_walls(rules, (double[]){0}, 1));
        OK(ignatius_grid_new_u8((IgnatiusShape){SIDE, SIDE, 1}, classes, CELLS, rules, &grids[0]));
        OK(ignatius_grid_with_costs(grids[0], (double[]){INFINITY, 1, 1, 1}, 4, &grids[1]));
        OK(ignatius_grid_with_costs(grids[0], (double[]){INFINITY, 0.5, 2, 9}, 4, &grids[2]));
        ignatius_rules_free(rules);

        for (size_t j = 0; j < COUNT(grids); j++) {
            OK(ignatius_solver_new(&solver));
            OK(ignatius_search_new(&search));
            OK(ignatius_route_new(&route));
            IgnatiusPreparedMap *map;
            OK(ignatius_grid_prepare(grids[j], solver, &map));
            // The cold round shows that the counters work.
            CHECK(allocations_of_routes(grids[j], map) > 0);
            allocations_of_routes(grids[j], map);
            CHECK(allocations_of_routes(grids[j], map) == 0);
            ignatius_prepared_map_free(map);
            ignatius_route_free(route);
            ignatius_search_free(search);
            ignatius_solver_free(solver);
            ignatius_grid_free(grids[j]);
        }
    }
    printf("warm routes allocate nothing\n");
    return EXIT_SUCCESS;
}
