// Two floors with a river, and what a game asks of them: views, edits, a search in slices, a live
// field, and a prepared map for a round robot.
#include <ignatius.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { SIDE = 40, CELLS = 2 * SIDE * SIDE };
enum { GRASS, WATER, ROCK };

static void check(IgnatiusStatus status) {
    if (status != IGNATIUS_STATUS_OK) {
        fprintf(stderr, "%s\n", ignatius_message());
        exit(EXIT_FAILURE);
    }
}

static IgnatiusGrid *make_grid(void) {
    uint8_t classes[CELLS];
    for (int index = 0; index < CELLS; index++) {
        const int row = index / SIDE % SIDE, col = index % SIDE;
        const bool is_rock = row % 8 >= 2 && row % 8 <= 5 && col % 6 == 3;
        classes[index] = col == SIDE / 2 ? WATER : is_rock ? ROCK : GRASS;
    }
    IgnatiusRules *rules;
    IgnatiusGrid *grid;
    check(ignatius_rules_new(&rules));
    check(ignatius_rules_set(rules, "moves", "8"));
    check(ignatius_rules_set(rules, "corners", "forbid"));
    check(ignatius_grid_new_u8((IgnatiusShape){SIDE, SIDE, 2}, classes, CELLS, rules, &grid));
    ignatius_rules_free(rules);
    return grid;
}

static void report(const char *who, const IgnatiusRoute *route) {
    IgnatiusRouteSummary summary;
    IgnatiusCell turns[100];
    size_t count;
    check(ignatius_route_summary(route, &summary));
    check(ignatius_route_copy_waypoints(route, turns, 100, &count));
    printf("%s: %.3f by", who, summary.cost);
    for (size_t i = 0; i < count; i++) {
        printf(" %d,%d,%d", turns[i].row, turns[i].col, turns[i].plane);
    }
    printf("\n");
}

int main(void) {
    // A cell is a row, a column and a floor.
    const IgnatiusCell home = {0, 0, 0}, mine = {15, 38, 0}, attic = {39, 25, 1};
    IgnatiusSolver *solver;
    IgnatiusRoute *route;
    check(ignatius_solver_new(&solver));
    check(ignatius_route_new(&route));

    // One grid of classes, and a view for each kind of unit.
    IgnatiusGrid *grid = make_grid(), *walker, *swimmer;
    check(ignatius_grid_with_costs(grid, (double[]){1, INFINITY, INFINITY}, 3, &walker));
    check(ignatius_grid_with_costs(grid, (double[]){1, 4, INFINITY}, 3, &swimmer));
    bool is_connected;
    check(ignatius_grid_connected(walker, solver, home, mine, &is_connected));
    printf("a walker %s cross\n", is_connected ? "can" : "cannot");
    check(ignatius_grid_route(swimmer, solver, home, mine, NULL, route));
    report("swimmer", route);

    // A bridge and a ladder, which every view sees. Then one slice of a search in each frame.
    check(ignatius_grid_set(grid, (IgnatiusCell){30, SIDE / 2, 0}, GRASS));
    check(ignatius_grid_add_links(grid, &(IgnatiusLink){mine, {15, 38, 1}, 5}, 1));
    IgnatiusSearch *search;
    IgnatiusSearchProgress progress = {0};
    int frames = 0;
    check(ignatius_search_new(&search));
    check(ignatius_search_begin(search, walker, &home, 1, &attic, 1, NULL));
    for (; !progress.finished; frames++) {
        check(ignatius_search_advance(search, 2000, route, &progress));
    }
    printf("the search took %d frames\n", frames);
    report("walker", route);

    // One field steers a whole crowd home. It has its own cells, and is repaired after each edit.
    IgnatiusFieldOptions *towards;
    IgnatiusField *crowd;
    check(ignatius_field_options_new(&towards));
    check(ignatius_field_options_set(towards, "direction", "towards"));
    check(ignatius_grid_live_field(walker, &(IgnatiusSource){home, 0}, 1, towards, &crowd));
    check(ignatius_field_set_many(crowd, &(IgnatiusEdit){{6, SIDE / 2, 0}, GRASS}, 1));
    check(ignatius_field_route(crowd, mine, route));
    report("crowd", route);

    // A robot keeps clear of the rocks, on a map that is prepared for many routes.
    IgnatiusGrid *clear;
    IgnatiusPreparedMap *robot;
    check(ignatius_grid_for_radius(swimmer, 1.5, &clear));
    check(ignatius_grid_prepare(clear, solver, &robot));
    check(ignatius_prepared_map_route(robot, solver, home, mine, NULL, route));
    report("robot", route);

    ignatius_prepared_map_free(robot);
    ignatius_grid_free(clear);
    ignatius_field_free(crowd);
    ignatius_field_options_free(towards);
    ignatius_search_free(search);
    ignatius_grid_free(swimmer);
    ignatius_grid_free(walker);
    ignatius_grid_free(grid);
    ignatius_route_free(route);
    ignatius_solver_free(solver);
    return EXIT_SUCCESS;
}
