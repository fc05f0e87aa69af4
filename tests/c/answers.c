// Each function's answers, on grids that are small enough to work out by hand.
#include "check.h"
#include <math.h>
#include <pthread.h>

static IgnatiusSolver *solver;
static IgnatiusRoute *route;

static IgnatiusRouteSummary summary(void) {
    IgnatiusRouteSummary figures;
    OK(ignatius_route_summary(route, &figures));
    return figures;
}

static double cost(const IgnatiusGrid *grid, IgnatiusCell from, IgnatiusCell to) {
    OK(ignatius_grid_route(grid, solver, from, to, NULL, route));
    return summary().cost;
}

static double cost_at(const IgnatiusField *field, IgnatiusCell cell) {
    double found;
    OK(ignatius_field_cost(field, cell, &found));
    return found;
}

static double weight_at(const IgnatiusGrid *grid, IgnatiusCell cell) {
    double found;
    OK(ignatius_grid_get(grid, cell, &found));
    return found;
}

static IgnatiusRules *rules_with(const char *name, const char *value) {
    IgnatiusRules *rules;
    OK(ignatius_rules_new(&rules));
    OK(ignatius_rules_set(rules, name, value));
    return rules;
}

// A grid whose cells all weigh 1. It frees the rules.
static IgnatiusGrid *even(int32_t rows, int32_t cols, int32_t planes, IgnatiusRules *rules) {
    uint8_t ones[64];
    memset(ones, 1, sizeof ones);
    const size_t count = (size_t)(rows * cols * planes);
    CHECK(count <= COUNT(ones));
    IgnatiusGrid *grid;
    OK(ignatius_grid_new_u8((IgnatiusShape){rows, cols, planes}, ones, count, rules, &grid));
    ignatius_rules_free(rules);
    return grid;
}

// The cost across a grid from its top left corner. It frees the grid.
static double cost_to(IgnatiusCell goal, IgnatiusGrid *grid) {
    const double found = cost(grid, at(0, 0), goal);
    ignatius_grid_free(grid);
    return found;
}

static void weights_of_every_type(void) {
    const IgnatiusShape shape = {1, 3, 1};
    IgnatiusGrid *grid;
    OK(ignatius_grid_new_u8(shape, (uint8_t[]){1, 255, 2}, 3, NULL, &grid));
    CHECK(cost_to(at(0, 2), grid) == 257);
    OK(ignatius_grid_new_u16(shape, (uint16_t[]){1, 65535, 2}, 3, NULL, &grid));
    CHECK(cost_to(at(0, 2), grid) == 65537);
    OK(ignatius_grid_new_u32(shape, (uint32_t[]){1, UINT32_MAX, 2}, 3, NULL, &grid));
    CHECK(cost_to(at(0, 2), grid) == 4294967297.0);
    OK(ignatius_grid_new_i32(shape, (int32_t[]){1, -1, 2}, 3, NULL, &grid));
    CHECK(cost_to(at(0, 2), grid) == INFINITY && !summary().found);
    OK(ignatius_grid_new_f32(shape, (float[]){1, 0.25F, 2}, 3, NULL, &grid));
    CHECK(cost_to(at(0, 2), grid) == 2.25);
    OK(ignatius_grid_new_f64(shape, (double[]){1, 0.1, 2}, 3, NULL, &grid));
    CHECK(cost_to(at(0, 2), grid) == 0.1 + 2);

    OK(ignatius_grid_new_f64(shape, (double[]){1, 1.7e308, 1.7e308}, 3, NULL, &grid));
    FAILS(ignatius_grid_route(grid, solver, at(0, 0), at(0, 2), NULL, route), OVERFLOW, "overflow");
    ignatius_grid_free(grid);

    const uint8_t two[] = {2, 2};
    FAILS(ignatius_grid_new_u8(shape, two, 2, NULL, &grid), INVALID, "expected 3 values, found 2");
    CHECK(grid == NULL);
    FAILS(ignatius_grid_new_u8((IgnatiusShape){1, 2, 0}, two, 2, NULL, &grid), INVALID,
          "1 x 2 x 0");
    const IgnatiusShape huge = {INT32_MAX, INT32_MAX, INT32_MAX};
    FAILS(ignatius_grid_new_u8(huge, two, 2, NULL, &grid), INVALID, "a grid cannot be");
}

static void a_mask_must_name_its_wall(void) {
    const IgnatiusShape shape = {2, 3, 1};
    const uint8_t mask[] = {0, 1, 0, 0, 0, 0};
    IgnatiusRules *rules;
    IgnatiusGrid *grid;
    OK(ignatius_rules_new(&rules));
    FAILS(ignatius_grid_new_u8(shape, mask, 6, rules, &grid), INVALID, "ignatius_rules_set_walls");
    OK(ignatius_rules_set_walls(rules, (double[]){1}, 1));
    OK(ignatius_grid_new_u8(shape, mask, 6, rules, &grid));
    CHECK(cost_to(at(0, 2), grid) == 4);
    OK(ignatius_rules_set_walls(rules, NULL, 0));
    OK(ignatius_grid_new_u8(shape, mask, 6, rules, &grid));
    CHECK(cost_to(at(0, 2), grid) == 0);
    ignatius_rules_free(rules);
}

static void rules_by_name(void) {
    IgnatiusRules *rules = rules_with("cell_size", "3,4");
    OK(ignatius_rules_set(rules, "moves", "4"));
    OK(ignatius_rules_set(rules, "moves", "8"));
    FAILS(ignatius_rules_set(rules, "moves", "7"), INVALID, "moves must be 4, 8, 16");
    FAILS(ignatius_rules_set(rules, "movez", "8"), INVALID, "some that are: moves, charge");
    FAILS(ignatius_rules_set(rules, "moves", "[[1,"), INVALID, "not JSON");
    FAILS(ignatius_rules_set(rules, "moves", "\xff"), INVALID, "`value` is not UTF-8");
    CHECK(cost_to(at(1, 1), even(2, 2, 1, rules)) == 5);

    CHECK(cost_to(at(0, 2), even(1, 3, 1, rules_with("charge_start", "true"))) == 3);
    CHECK(cost_to(at(0, 4), even(1, 5, 1, rules_with("wrap", "cols"))) == 1);
    CHECK(cost_to(at(0, 4), even(1, 5, 1, rules_with("moves", "[[0, 2, 0.5]]"))) == 1);

    rules = rules_with("moves", "4");
    OK(ignatius_rules_set_number(rules, "turn_cost", 10));
    CHECK(cost_to(at(2, 2), even(3, 3, 1, rules)) == 14);

    IgnatiusGrid *grid;
    rules = rules_with("charge", "enter");
    OK(ignatius_rules_set(rules, "moves", "any"));
    FAILS(ignatius_grid_new_u8((IgnatiusShape){1, 1, 1}, (uint8_t[]){2}, 1, rules, &grid), INVALID,
          "charge must be \"mean\"");
    ignatius_rules_free(rules);
}

static void rules_that_need_data(void) {
    IgnatiusRules *rules = rules_with("moves", "4");
    OK(ignatius_rules_block(rules, 0, 1, (uint8_t[]){7, 0, 0, 0}, 4));
    FAILS(ignatius_rules_block(rules, 0, 1, (uint8_t[]){1}, 1), INVALID, "expected");
    CHECK(cost_to(at(0, 1), even(2, 2, 1, rules)) == 3);

    rules = rules_with("moves", "4");
    OK(ignatius_rules_add_links(rules, &(IgnatiusLink){at(0, 1), at(0, 7), 2}, 1));
    CHECK(cost_to(at(0, 8), even(1, 9, 1, rules)) == 4);

    rules = rules_with("walk", "surface");
    OK(ignatius_rules_set_number(rules, "cell_size", 4));
    OK(ignatius_rules_set_elevation(rules, (double[]){0, 3}, 2));
    CHECK(cost_to(at(0, 1), even(1, 2, 1, rules)) == 5);

    // A level metre takes 2 seconds and a metre of climb 10, besides the weight's 1 a metre.
    rules = rules_with("walk", "{\"level\": 2, \"up\": 10}");
    OK(ignatius_rules_set_elevation(rules, (double[]){0, 3}, 2));
    CHECK(cost_to(at(0, 1), even(1, 2, 1, rules)) == 33);

    // A degree of the equator.
    rules = rules_with("moves", "4");
    OK(ignatius_rules_set_geodesic(rules, (double[]){0}, 1, 1));
    CHECK(fabs(cost_to(at(0, 1), even(1, 2, 1, rules)) - 111319.49) < 0.01);
}

static void volumes_and_floors(void) {
    const IgnatiusCell far = {2, 3, 1};
    CHECK(cost_to(far, even(3, 4, 2, NULL)) == 6);
    CHECK(cost_to(far, even(3, 4, 2, rules_with("moves", "4"))) == INFINITY);

    IgnatiusRules *rules = rules_with("moves", "4");
    OK(ignatius_rules_add_links(rules, &(IgnatiusLink){at(0, 0), {2, 2, 1}, 5}, 1));
    IgnatiusGrid *floors = even(3, 4, 2, rules);
    IgnatiusShape shape;
    OK(ignatius_grid_shape(floors, &shape));
    CHECK(shape.rows == 3 && shape.cols == 4 && shape.planes == 2);

    IgnatiusCell cells[3];
    size_t count;
    OK(ignatius_grid_set(floors, far, 9));
    CHECK(cost(floors, at(0, 0), far) == 14);
    OK(ignatius_route_copy_cells(route, cells, 3, &count));
    CHECK(count == 3 && same(cells[1], (IgnatiusCell){2, 2, 1}) && same(cells[2], far));

    IgnatiusGrid *flat = even(3, 4, 1, NULL);
    FAILS(ignatius_grid_smooth(flat, route, cells, 3, &count), INVALID, "other planes");
    ignatius_grid_free(flat);

    double all[24];
    IgnatiusField *field;
    OK(ignatius_grid_copy_weights(floors, all, 24));
    CHECK(all[22] == 1 && all[23] == 9);
    OK(ignatius_grid_field(floors, solver, &(IgnatiusSource){at(0, 0), 0}, 1, NULL, &field));
    OK(ignatius_field_copy_costs(field, all, 24));
    CHECK(all[11] == 5 && all[22] == 5 && all[23] == 14);
    ignatius_field_free(field);

    // The row below a floor is not a row of the next.
    FAILS(ignatius_grid_set(floors, at(3, 0), 1), OUTSIDE, "row 3, column 0, plane 0");
    ignatius_grid_free(floors);
}

static void edits(void) {
    IgnatiusGrid *grid = even(2, 3, 1, NULL);
    IgnatiusGrid *before;
    OK(ignatius_grid_clone(grid, &before));
    OK(ignatius_grid_set(grid, at(0, 1), INFINITY));
    CHECK(weight_at(grid, at(0, 1)) == INFINITY && cost(grid, at(0, 0), at(0, 2)) == 4);
    CHECK(cost_to(at(0, 2), before) == 2);

    IgnatiusEdit list[] = {{at(1, 1), 7}, {at(1, 2), 0.5}};
    FAILS(ignatius_grid_set_many(grid, list, 2), INVALID, "not 0.5");
    CHECK(weight_at(grid, at(1, 1)) == 1);
    list[1].weight = 3;
    OK(ignatius_grid_set_many(grid, list, 2));
    CHECK(cost(grid, at(0, 0), at(0, 2)) == 12);

    IgnatiusGrid *wide;
    OK(ignatius_grid_for_size(grid, 1, 2, &wide));
    CHECK(weight_at(wide, at(1, 0)) == 7 && weight_at(wide, at(0, 0)) == INFINITY);
    ignatius_grid_free(wide);
    ignatius_grid_free(grid);
}

static void pasting(void) {
    IgnatiusGrid *grid = even(2, 3, 1, NULL);
    IgnatiusGrid *patch;
    OK(ignatius_grid_new_i32((IgnatiusShape){1, 2, 1}, (int32_t[]){2, -1}, 2, NULL, &patch));
    FAILS(ignatius_grid_paste(grid, at(1, 2), patch), OUTSIDE, "outside");
    OK(ignatius_grid_paste(grid, at(1, 1), patch));
    CHECK(weight_at(grid, at(1, 1)) == 2 && weight_at(grid, at(1, 2)) == INFINITY);
    ignatius_grid_free(patch);

    OK(ignatius_grid_with_costs(grid, (double[]){0, 10, 20}, 3, &patch));
    OK(ignatius_grid_paste(grid, at(0, 0), patch));
    CHECK(weight_at(grid, at(1, 1)) == 20);
    ignatius_grid_free(patch);
    ignatius_grid_free(grid);
}

static void links(void) {
    IgnatiusGrid *floors = even(1, 3, 2, rules_with("moves", "4"));
    const IgnatiusCell upstairs = {0, 2, 1};
    IgnatiusLink ladder = {at(0, 1), upstairs, -1};
    FAILS(ignatius_grid_add_links(floors, &ladder, 1), INVALID, "cost of a link");
    ladder.cost = 2.5;
    OK(ignatius_grid_add_links(floors, &ladder, 1));
    CHECK(cost(floors, at(0, 0), upstairs) == 3.5);

    bool up, down;
    OK(ignatius_grid_connected(floors, solver, at(0, 0), upstairs, &up));
    OK(ignatius_grid_connected(floors, solver, upstairs, at(0, 0), &down));
    CHECK(up && !down);

    IgnatiusLink listed;
    size_t count;
    OK(ignatius_grid_copy_links(floors, &listed, 1, &count));
    CHECK(count == 1 && same(listed.to, upstairs) && listed.cost == 2.5);
    ladder.cost = NAN;
    OK(ignatius_grid_remove_links(floors, &ladder, 1, &count));
    CHECK(count == 1 && cost_to(upstairs, floors) == INFINITY);
}

static void views(void) {
    IgnatiusGrid *grid, *walker, *swimmer, *snapshot;
    OK(ignatius_grid_new_u8((IgnatiusShape){1, 3, 1}, (uint8_t[]){0, 2, 0}, 3, NULL, &grid));
    FAILS(ignatius_grid_with_costs(grid, (double[]){1, 1}, 2, &walker), INVALID, "not 2");
    OK(ignatius_grid_with_costs(grid, (double[]){1, 2, INFINITY}, 3, &walker));
    OK(ignatius_grid_with_costs(walker, (double[]){1, 3, 4}, 3, &swimmer));
    OK(ignatius_grid_clone(swimmer, &snapshot));
    CHECK(cost(walker, at(0, 0), at(0, 2)) == INFINITY && cost(swimmer, at(0, 0), at(0, 2)) == 5);

    OK(ignatius_grid_set(walker, at(0, 1), 1));
    CHECK(weight_at(grid, at(0, 1)) == 1 && weight_at(swimmer, at(0, 1)) == 3);
    OK(ignatius_grid_set(grid, at(0, 0), 9));
    FAILS(ignatius_grid_route(walker, solver, at(0, 0), at(0, 2), NULL, route), INVALID, "not 9");
    OK(ignatius_grid_set(walker, at(0, 0), 0));
    ignatius_grid_free(grid);
    CHECK(cost_to(at(0, 2), walker) == 3 && cost_to(at(0, 2), swimmer) == 4);
    CHECK(cost_to(at(0, 2), snapshot) == 5);
}

static void slices(void) {
    enum { SIDE = 40 };
    static uint8_t stripes[SIDE * SIDE];
    for (size_t index = 0; index < COUNT(stripes); index++) {
        stripes[index] = (uint8_t)(1 + index % 7);
    }
    const IgnatiusCell start = at(0, 0), goal = at(SIDE - 1, SIDE - 1);
    IgnatiusGrid *grid;
    IgnatiusSearch *search;
    IgnatiusSearchProgress progress;
    OK(ignatius_grid_new_u8((IgnatiusShape){SIDE, SIDE, 1}, stripes, COUNT(stripes), NULL, &grid));
    OK(ignatius_search_new(&search));
    FAILS(ignatius_search_advance(search, 1, route, &progress), INVALID, "has not begun");

    const double whole = cost(grid, start, goal);
    OK(ignatius_search_begin(search, grid, &start, 1, &goal, 1, NULL));
    OK(ignatius_search_advance(search, 1, route, &progress));
    CHECK(!progress.finished && progress.work > 0 && !summary().found);
    OK(ignatius_search_advance(search, UINT64_MAX, route, &progress));
    CHECK(progress.finished && progress.restarts == 0 && summary().cost == whole);

    // Every route ends on the goal, whose weight was 4.
    OK(ignatius_grid_set(grid, goal, 104));
    ignatius_grid_free(grid);
    OK(ignatius_search_advance(search, UINT64_MAX, route, &progress));
    CHECK(progress.finished && progress.restarts == 1 && summary().cost == whole + 100);

    FAILS(ignatius_search_begin(search, NULL, &start, 1, &goal, 1, NULL), NULL_POINTER, "`grid`");
    FAILS(ignatius_search_advance(search, 1, route, &progress), INVALID, "has not begun");
    ignatius_search_free(search);
}

static void clearance(void) {
    IgnatiusGrid *grid = even(2, 3, 1, rules_with("cell_size", "3,4"));
    IgnatiusGrid *round;
    double distances[6];
    OK(ignatius_grid_set(grid, at(0, 0), -1));
    OK(ignatius_grid_copy_clearance(grid, distances, 6));
    CHECK(distances[0] == 0 && distances[2] == 8 && distances[3] == 3 && distances[4] == 5);
    FAILS(ignatius_grid_for_radius(grid, NAN, &round), INVALID, "radius");
    OK(ignatius_grid_for_radius(grid, 5, &round));
    CHECK(weight_at(round, at(0, 1)) == INFINITY && weight_at(round, at(1, 1)) == 1);
    ignatius_grid_free(round);
    ignatius_grid_free(grid);
}

static void reading_a_route(void) {
    IgnatiusGrid *grid = even(3, 3, 1, rules_with("cell_size", "2"));
    OK(ignatius_grid_set_many(grid, (IgnatiusEdit[]){{at(0, 1), -1}, {at(1, 1), -1}}, 2));
    CHECK(cost(grid, at(0, 0), at(0, 2)) == 12);
    CHECK(summary().length == 12 && summary().cell_count == 7 && summary().reached_goal);

    IgnatiusCell cells[7];
    double times[7];
    double total;
    size_t count;
    OK(ignatius_route_copy_waypoints(route, cells, 7, &count));
    CHECK(count == 4 && same(cells[1], at(2, 0)) && same(cells[2], at(2, 2)));
    OK(ignatius_route_copy_times(route, times, 7, &count));
    CHECK(count == 7 && times[0] == 0 && times[3] == 6);
    OK(ignatius_route_copy_cells(route, cells, 7, &count));
    OK(ignatius_grid_cost_of(grid, cells, count, &total));
    CHECK(total == 12);
    cells[1] = at(0, 1);
    FAILS(ignatius_grid_cost_of(grid, cells, count, &total), INVALID, "step 1 goes to (0,1)");

    FAILS(ignatius_grid_route(grid, solver, at(0, 0), at(-1, 0), NULL, route), OUTSIDE, "row -1");
    OK(ignatius_route_copy_cells(route, NULL, 0, &count));
    CHECK(count == 0 && !summary().found);
    ignatius_grid_free(grid);
}

static void route_options(void) {
    IgnatiusGrid *grid = even(1, 9, 1, NULL);
    IgnatiusRouteOptions *options;
    OK(ignatius_route_options_new(&options));
    OK(ignatius_route_options_set_number(options, "budget", 3));
    OK(ignatius_grid_route(grid, solver, at(0, 0), at(0, 8), options, route));
    CHECK(!summary().found);
    FAILS(ignatius_route_options_set(options, "partial", "yes"), INVALID, "true or false");
    OK(ignatius_route_options_set(options, "partial", "true"));
    OK(ignatius_grid_route(grid, solver, at(0, 0), at(0, 8), options, route));
    CHECK(summary().found && !summary().reached_goal && summary().cost == 3);
    ignatius_route_options_free(options);

    const IgnatiusCell starts[] = {at(0, 0), at(0, 8)};
    const IgnatiusCell goals[] = {at(0, 3), at(0, 6)};
    OK(ignatius_grid_route_any(grid, solver, starts, 2, goals, 2, NULL, route));
    CHECK(summary().cost == 2 && summary().goal_index == 1);

    OK(ignatius_grid_set(grid, at(0, 8), -1));
    OK(ignatius_route_options_new(&options));
    OK(ignatius_route_options_set_number(options, "snap", 1));
    OK(ignatius_grid_route(grid, solver, at(0, 0), at(0, 8), options, route));
    CHECK(summary().cost == 7);
    OK(ignatius_route_options_set_number(options, "within", 3));
    OK(ignatius_grid_route(grid, solver, at(0, 0), at(0, 7), options, route));
    CHECK(summary().cost == 4);
    ignatius_route_options_free(options);
    ignatius_grid_free(grid);
}

static void straight_lines(void) {
    IgnatiusGrid *grid = even(4, 5, 1, rules_with("moves", "any"));
    IgnatiusPoint points[2];
    size_t count;
    CHECK(fabs(cost_to(at(3, 4), grid) - 5) < 1e-12);
    OK(ignatius_route_copy_points(route, points, 2, &count));
    CHECK(count == 2 && points[1].row == 3 && points[1].col == 4 && points[1].plane == 0);

    grid = even(4, 5, 1, rules_with("moves", "8"));
    IgnatiusCell kept[2];
    bool is_seen;
    cost(grid, at(0, 0), at(2, 4));
    OK(ignatius_grid_smooth(grid, route, kept, 2, &count));
    CHECK(count == 2 && same(kept[1], at(2, 4)));
    OK(ignatius_grid_set(grid, at(1, 2), -1));
    OK(ignatius_grid_line_of_sight(grid, at(0, 0), at(2, 4), &is_seen));
    CHECK(!is_seen);
    OK(ignatius_grid_line_of_sight(grid, at(0, 0), at(0, 4), &is_seen));
    CHECK(is_seen);
    ignatius_grid_free(grid);
}

static void fields(void) {
    IgnatiusGrid *grid = even(1, 7, 1, NULL);
    IgnatiusFieldOptions *options;
    IgnatiusField *field;
    OK(ignatius_field_options_new(&options));
    OK(ignatius_field_options_set(options, "direction", "towards"));
    OK(ignatius_field_options_set_number(options, "budget", 2));
    const IgnatiusSource sources[] = {{at(0, 0), 0}, {at(0, 6), 1}};
    OK(ignatius_solver_set_threads(solver, 2));
    OK(ignatius_grid_field(grid, solver, sources, 2, options, &field));
    ignatius_field_options_free(options);
    CHECK(cost_at(field, at(0, 5)) == 2 && cost_at(field, at(0, 4)) == INFINITY);

    IgnatiusCell cells[7];
    int32_t nearest[7];
    size_t count;
    OK(ignatius_field_copy_reached(field, cells, 7, &count));
    CHECK(count == 5 && same(cells[3], at(0, 5)));
    OK(ignatius_field_copy_nearest_sources(field, nearest, 7));
    CHECK(memcmp(nearest, (int32_t[]){0, 0, 0, -1, -1, 1, 1}, sizeof nearest) == 0);
    OK(ignatius_field_nearest_source(field, at(0, 5), &nearest[0]));
    OK(ignatius_field_nearest_source(field, at(0, 4), &nearest[1]));
    CHECK(nearest[0] == 1 && nearest[1] == -1);
    OK(ignatius_field_next_step(field, at(0, 2), &cells[0]));
    OK(ignatius_field_next_step(field, at(0, 3), &cells[1]));
    CHECK(same(cells[0], at(0, 1)) && same(cells[1], at(0, 3)));
    OK(ignatius_field_route(field, at(0, 2), route));
    OK(ignatius_route_copy_cells(route, cells, 7, &count));
    CHECK(count == 3 && same(cells[0], at(0, 2)));
    FAILS(ignatius_field_set_sources(field, sources, 1), INVALID, "not live");
    ignatius_field_free(field);

    const double starts[] = {0, INFINITY, INFINITY, INFINITY, 5, INFINITY, -1};
    OK(ignatius_grid_field_from_starts(grid, solver, starts, 7, NULL, &field));
    ignatius_grid_free(grid);
    CHECK(cost_at(field, at(0, 4)) == 1);
    ignatius_field_free(field);
}

static void live_fields(void) {
    IgnatiusGrid *grid = even(2, 5, 1, NULL);
    IgnatiusField *live;
    OK(ignatius_grid_live_field(grid, &(IgnatiusSource){at(0, 0), 0}, 1, NULL, &live));
    OK(ignatius_field_set_many(live, &(IgnatiusEdit){at(0, 2), -1}, 1));
    CHECK(cost_at(live, at(0, 4)) == 6 && cost_to(at(0, 4), grid) == 4);

    const IgnatiusLink door = {at(0, 1), at(0, 3), 1};
    size_t removed;
    OK(ignatius_field_add_links(live, &door, 1));
    CHECK(cost_at(live, at(0, 4)) == 3);
    OK(ignatius_field_remove_links(live, &door, 1, &removed));
    CHECK(cost_at(live, at(0, 4)) == 6 && removed == 1);

    OK(ignatius_field_set_sources(live, &(IgnatiusSource){at(1, 4), 0}, 1));
    CHECK(cost_at(live, at(0, 4)) == 1);
    OK(ignatius_field_to_grid(live, &grid));
    ignatius_field_free(live);
    CHECK(cost_to(at(0, 4), grid) == 6);
}

static void prepared_maps(void) {
    IgnatiusGrid *grid = even(2, 5, 1, NULL);
    IgnatiusPreparedMap *map;
    OK(ignatius_grid_prepare(grid, solver, &map));
    ignatius_grid_free(grid);
    OK(ignatius_prepared_map_route(map, solver, at(0, 0), at(0, 4), NULL, route));
    CHECK(summary().cost == 4 && summary().cell_count == 5);

    IgnatiusCell cells[5];
    size_t count;
    OK(ignatius_prepared_map_cells(map, solver, at(0, 0), at(0, 4), cells, 5, &count));
    CHECK(count == 5 && same(cells[1], at(0, 1)));
    OK(ignatius_prepared_map_waypoints(map, solver, at(0, 0), at(0, 4), cells, 5, &count));
    CHECK(count == 2 && same(cells[1], at(0, 4)));

    double found;
    bool is_connected;
    OK(ignatius_prepared_map_set_many(map, &(IgnatiusEdit){at(0, 2), -1}, 1));
    OK(ignatius_prepared_map_refresh(map, solver));
    OK(ignatius_prepared_map_cost(map, solver, at(0, 0), at(0, 4), &found));
    OK(ignatius_prepared_map_connected(map, solver, at(0, 0), at(0, 4), &is_connected));
    CHECK(found == 6 && is_connected);
    OK(ignatius_prepared_map_set_many(map, &(IgnatiusEdit){at(1, 2), -1}, 1));
    OK(ignatius_prepared_map_connected(map, solver, at(0, 0), at(0, 4), &is_connected));
    CHECK(!is_connected);

    const IgnatiusLink door = {at(0, 1), at(0, 3), 7};
    size_t removed;
    OK(ignatius_prepared_map_add_links(map, &door, 1));
    OK(ignatius_prepared_map_cost(map, solver, at(0, 0), at(0, 4), &found));
    OK(ignatius_prepared_map_remove_links(map, &door, 1, &removed));
    CHECK(found == 9 && removed == 1);
    OK(ignatius_prepared_map_to_grid(map, &grid));
    ignatius_prepared_map_free(map);
    CHECK(cost_to(at(0, 4), grid) == INFINITY);
}

static void *search_on_a_thread(void *grid) {
    IgnatiusSolver *own_solver;
    IgnatiusRoute *own_route;
    IgnatiusRouteSummary figures;
    CHECK(strcmp(ignatius_message(), "") == 0);
    OK(ignatius_solver_new(&own_solver));
    OK(ignatius_route_new(&own_route));
    for (int32_t col = 0; col < 8; col++) {
        OK(ignatius_grid_route(grid, own_solver, at(0, 0), at(7, col), NULL, own_route));
        OK(ignatius_route_summary(own_route, &figures));
        CHECK(figures.cost == 7 + col);
    }
    FAILS(ignatius_route_summary(NULL, &figures), NULL_POINTER, "`route`");
    ignatius_route_free(own_route);
    ignatius_solver_free(own_solver);
    return NULL;
}

static void threads_share_a_view_but_no_message(void) {
    IgnatiusGrid *grid = even(8, 8, 1, NULL);
    IgnatiusGrid *view;
    pthread_t threads[3];
    OK(ignatius_grid_with_costs(grid, (double[]){0, 1, 1}, 3, &view));
    FAILS(ignatius_grid_set(grid, at(8, 0), 1), OUTSIDE, "row 8");
    for (size_t i = 0; i < COUNT(threads); i++) {
        CHECK(pthread_create(&threads[i], NULL, search_on_a_thread, view) == 0);
    }
    // The grid may be edited meanwhile. Both classes cost the same, so the answers stay.
    for (int32_t row = 0; row < 8; row++) {
        OK(ignatius_grid_set(grid, at(row, row), 2));
    }
    for (size_t i = 0; i < COUNT(threads); i++) {
        CHECK(pthread_join(threads[i], NULL) == 0);
    }
    CHECK(strstr(ignatius_message(), "row 8") != NULL);
    ignatius_grid_free(view);
    ignatius_grid_free(grid);
}

int main(void) {
    OK(ignatius_solver_new(&solver));
    OK(ignatius_route_new(&route));
    weights_of_every_type();
    a_mask_must_name_its_wall();
    rules_by_name();
    rules_that_need_data();
    volumes_and_floors();
    edits();
    pasting();
    links();
    views();
    slices();
    clearance();
    reading_a_route();
    route_options();
    straight_lines();
    fields();
    live_fields();
    prepared_maps();
    threads_share_a_view_but_no_message();
    ignatius_route_free(route);
    ignatius_solver_free(solver);
    printf("Ignatius %s gives every answer\n", ignatius_version());
    return EXIT_SUCCESS;
}
