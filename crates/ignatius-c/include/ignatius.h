/* Ignatius: exact least-time routes on weighted grids. MIT or Apache-2.0, at your choice.
 *
 * Statuses. Every call that can fail returns an IgnatiusStatus, and ignatius_message then says why. No
 * panic or exception leaves a call. A refused edit or setting changes nothing.
 *
 * Ownership. A handle that a call writes to its `out` is yours, and is NULL if the call failed. Release
 * it once, with its type's ignatius_..._free, which does nothing for NULL. Handles may be freed in any
 * order, even a grid before its views. The library copies what it needs of your arrays and text, and
 * keeps no pointer to them.
 *
 * Pointers. NULL is an error, except where a comment allows it and for an array of no items. An array is
 * followed by the number of its items. What a call writes to must not overlap its other arguments.
 *
 * Buffers. A result of many items goes into your buffer, which has room for `capacity` of them. If that
 * is too few, the call writes none and returns IGNATIUS_STATUS_SHORT_BUFFER. Where it has a `count`, that
 * is set to the number of items in either case.
 *
 * Threads. Any handle may be used and freed on any thread. Calls that take it as a pointer to const may
 * run at the same time. A call that takes it without const must be the only one that is using it. So
 * threads share grids, fields, prepared maps and options, keep a solver and a route each, and take turns
 * around an edit. A grid, its views and their searches count as separate handles: an edit through one
 * waits for the calls that are running on the others. Each thread has its own message.
 *
 * Numbers. Weights and costs are doubles here, and INFINITY stands for a wall or for no route. Integer
 * weights are summed as integers, so such a total is exact up to 2^53. Text is UTF-8, and ends with a zero.
 */

#ifndef IGNATIUS_H
#define IGNATIUS_H

/* cbindgen writes this file from the Rust source. To change it, see CONTRIBUTING.md. */

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// How a call ended. For any but `IGNATIUS_STATUS_OK`, `ignatius_message` says why.
typedef enum {
    // It worked. To find that there is no route is no failure.
    IGNATIUS_STATUS_OK = 0,
    // A pointer that is needed is NULL.
    IGNATIUS_STATUS_NULL_POINTER = 1,
    // A buffer has too little room for the result.
    IGNATIUS_STATUS_SHORT_BUFFER = 2,
    // A cell is outside the grid.
    IGNATIUS_STATUS_OUTSIDE = 3,
    // An argument cannot serve, or some rules do not go together.
    IGNATIUS_STATUS_INVALID = 4,
    // A total cost does not fit in 64 bits.
    IGNATIUS_STATUS_OVERFLOW = 5,
    // Memory ran out.
    IGNATIUS_STATUS_OUT_OF_MEMORY = 6,
    // A bug in the library. Free the handles that the call could change, and use them no further.
    IGNATIUS_STATUS_PANIC = 7,
} IgnatiusStatus;

// The least cost between some sources and every cell. Later edits of its grid do not reach it. A live
// field takes edits of its own, and is read like any other.
typedef struct IgnatiusField IgnatiusField;

// Options for any number of fields.
typedef struct IgnatiusFieldOptions IgnatiusFieldOptions;

// Weighted cells and the rules for crossing them, or a view of those.
typedef struct IgnatiusGrid IgnatiusGrid;

// A copy of a grid, with tables that make its routes many times faster and leave them exact.
typedef struct IgnatiusPreparedMap IgnatiusPreparedMap;

// Holds the answer of the latest search that it was given to: a route, or that there is none. After a
// search that failed, it holds none. Keep one and reuse it, since it keeps its memory.
typedef struct IgnatiusRoute IgnatiusRoute;

// Options for any number of routes.
typedef struct IgnatiusRouteOptions IgnatiusRouteOptions;

// The rules of movement, set in any order. Whether they suit each other shows when a grid is made with
// them. That grid has its own copy, so later changes do not reach it.
typedef struct IgnatiusRules IgnatiusRules;

// A search for a route that does only so much work at a time, and finds the very route that a whole one
// would. It has its own working memory, so keep one and reuse it.
typedef struct IgnatiusSearch IgnatiusSearch;

// The working memory of searches, which is kept from one to the next. One solver serves any number of
// grids. Each thread that searches needs its own.
typedef struct IgnatiusSolver IgnatiusSolver;

// A place in a grid, counted from zero at the top left: `row` is y, and `col` is x.
typedef struct {
    int32_t row;
    int32_t col;
    // The floor of a building, or the slice of a volume. It is 0 on a flat grid.
    int32_t plane;
} IgnatiusCell;

// A one-way step from a cell to any other, at exactly its cost: stairs, a door or a portal.
typedef struct {
    IgnatiusCell from;
    IgnatiusCell to;
    double cost;
} IgnatiusLink;

// The figures of a route.
typedef struct {
    // INFINITY if there is no route.
    double cost;
    // The distance walked, in the unit of the cell size. Links add nothing.
    double length;
    // The number of its cells, both ends included.
    size_t cell_count;
    // The position in the list of goals of the one that it reached, or -1 if it reached none.
    int32_t goal_index;
    // Whether there is a route.
    bool found;
    // False if there is no route, or if a partial one stops short.
    bool reached_goal;
} IgnatiusRouteSummary;

// A place between the centres of cells, which lie at whole numbers.
typedef struct {
    double row;
    double col;
    double plane;
} IgnatiusPoint;

// A grid's size. An array with a value for each cell lists them plane by plane, and row by row.
typedef struct {
    int32_t rows;
    int32_t cols;
    // It is 1 for a flat grid. More are a volume, or floors if the rules have flat moves, such as 4 or 8.
    int32_t planes;
} IgnatiusShape;

// A cell's new weight. A negative, infinite or NaN weight makes a wall.
typedef struct {
    IgnatiusCell cell;
    double weight;
} IgnatiusEdit;

// How far a search has come.
typedef struct {
    // The work done since it began.
    uint64_t work;
    // How often edits have made it start again. If that is in every frame, give it more work.
    uint64_t restarts;
    // Whether the answer is ready.
    bool finished;
} IgnatiusSearchProgress;

// A cell that a field spreads from.
typedef struct {
    IgnatiusCell cell;
    // It is added to the cost of every route that uses this source, and is usually 0.
    double start;
} IgnatiusSource;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Why this thread's latest failed call failed, in UTF-8; or "" if none has.
//
// The library owns the text, which lasts until the thread's next failure, or its end.
const char *ignatius_message(void);

// The library's version, such as "1.2.3". The library owns the text, which lasts for ever.
const char *ignatius_version(void);

// Makes the default options of a route.
IgnatiusStatus ignatius_route_options_new(IgnatiusRouteOptions **out);

// Sets an option by name, such as "partial" to "true". Values are as in `ignatius_rules_set`.
IgnatiusStatus ignatius_route_options_set(IgnatiusRouteOptions *options, const char *name, const char *value);

// Sets an option that is one number, such as "budget".
IgnatiusStatus ignatius_route_options_set_number(IgnatiusRouteOptions *options,
                                                 const char *name,
                                                 double value);

void ignatius_route_options_free(IgnatiusRouteOptions *options);

// Makes the default options of a field.
IgnatiusStatus ignatius_field_options_new(IgnatiusFieldOptions **out);

// Sets an option by name, such as "direction" to "towards". Values are as in `ignatius_rules_set`.
IgnatiusStatus ignatius_field_options_set(IgnatiusFieldOptions *options, const char *name, const char *value);

// Sets an option that is one number, such as "budget".
IgnatiusStatus ignatius_field_options_set_number(IgnatiusFieldOptions *options,
                                                 const char *name,
                                                 double value);

void ignatius_field_options_free(IgnatiusFieldOptions *options);

// Makes the default rules.
IgnatiusStatus ignatius_rules_new(IgnatiusRules **out);

// Sets a rule by the name that it has in Python, such as "moves" to "8", or "corners" to "forbid".
//
// A value is a word, a number, numbers between commas, "true" or "false"; or a list or an object in JSON,
// such as "[[0, 1], [1, 0]]" for moves of your own. The message for an unknown name lists all the names.
IgnatiusStatus ignatius_rules_set(IgnatiusRules *rules, const char *name, const char *value);

// Sets a rule that is one number, such as "cell_size", with no need to print it in the right locale.
IgnatiusStatus ignatius_rules_set_number(IgnatiusRules *rules, const char *name, double value);

// Names the weights that are walls, also in later edits.
//
// A grid of only 0 and 1 is a mask if one of those is named, and its open cells then cost 1. With an empty
// list, it is a grid of weights or classes like any other.
IgnatiusStatus ignatius_rules_set_walls(IgnatiusRules *rules, const double *weights, size_t count);

// Forbids the move by `down` rows and `right` columns from each cell that is not 0 in `mask`: for ledges,
// one-way streets and thin walls. Calls for the same move add up.
IgnatiusStatus ignatius_rules_block(IgnatiusRules *rules,
                                    int32_t down,
                                    int32_t right,
                                    const uint8_t *mask,
                                    size_t count);

// Adds links. Each works while both its ends are open.
IgnatiusStatus ignatius_rules_add_links(IgnatiusRules *rules, const IgnatiusLink *links, size_t count);

// Makes slope count, by the rule "walk". `heights` has one for each cell, in the unit of the cell size.
// A cell whose height is NaN or infinite is a wall.
IgnatiusStatus ignatius_rules_set_elevation(IgnatiusRules *rules, const double *heights, size_t count);

// Makes a step's length the metres between its cells' centres on WGS 84. It takes the latitude of each
// row and the width of a cell, in degrees.
IgnatiusStatus ignatius_rules_set_geodesic(IgnatiusRules *rules,
                                           const double *latitudes,
                                           size_t count,
                                           double cell_width);

void ignatius_rules_free(IgnatiusRules *rules);

// Makes a solver, which holds no memory yet.
IgnatiusStatus ignatius_solver_new(IgnatiusSolver **out);

// Lets each large field use up to this many threads, which end with the call. The default is one.
IgnatiusStatus ignatius_solver_set_threads(IgnatiusSolver *solver, uint32_t threads);

void ignatius_solver_free(IgnatiusSolver *solver);

// Makes a holder for routes, which has none yet.
IgnatiusStatus ignatius_route_new(IgnatiusRoute **out);

// Whether there is a route, and its figures.
IgnatiusStatus ignatius_route_summary(const IgnatiusRoute *route, IgnatiusRouteSummary *out);

// The cells in the order of travel, both ends included. With no route there are none.
IgnatiusStatus ignatius_route_copy_cells(const IgnatiusRoute *route,
                                         IgnatiusCell *cells,
                                         size_t capacity,
                                         size_t *count);

// The two ends and the cells at which the route turns, with both ends of each link.
IgnatiusStatus ignatius_route_copy_waypoints(const IgnatiusRoute *route,
                                             IgnatiusCell *cells,
                                             size_t capacity,
                                             size_t *count);

// The cost so far at each of the route's cells.
IgnatiusStatus ignatius_route_copy_times(const IgnatiusRoute *route,
                                         double *times,
                                         size_t capacity,
                                         size_t *count);

// With moves at any angle, the corners of the route's line. With other moves there are none.
IgnatiusStatus ignatius_route_copy_points(const IgnatiusRoute *route,
                                          IgnatiusPoint *points,
                                          size_t capacity,
                                          size_t *count);

void ignatius_route_free(IgnatiusRoute *route);

// Makes a grid from a copy of `weights`, which has one for each cell. A weight of zero is free.
// `rules` may be NULL, for the defaults: four moves, or six in a volume.
//
// The grid keeps this type, so later edits must fit it. If the weights are only 0 and 1, say which is a
// wall with `ignatius_rules_set_walls`.
IgnatiusStatus ignatius_grid_new_u8(IgnatiusShape shape,
                                    const uint8_t *weights,
                                    size_t count,
                                    const IgnatiusRules *rules,
                                    IgnatiusGrid **out);

// `ignatius_grid_new_u8` for 16-bit weights.
// `rules` may be NULL.
IgnatiusStatus ignatius_grid_new_u16(IgnatiusShape shape,
                                     const uint16_t *weights,
                                     size_t count,
                                     const IgnatiusRules *rules,
                                     IgnatiusGrid **out);

// `ignatius_grid_new_u8` for 32-bit weights.
// `rules` may be NULL.
IgnatiusStatus ignatius_grid_new_u32(IgnatiusShape shape,
                                     const uint32_t *weights,
                                     size_t count,
                                     const IgnatiusRules *rules,
                                     IgnatiusGrid **out);

// `ignatius_grid_new_u8` for signed weights, of which the negative are walls.
// `rules` may be NULL.
IgnatiusStatus ignatius_grid_new_i32(IgnatiusShape shape,
                                     const int32_t *weights,
                                     size_t count,
                                     const IgnatiusRules *rules,
                                     IgnatiusGrid **out);

// `ignatius_grid_new_u8` for floats, of which the negative, infinite and NaN are walls.
// `rules` may be NULL.
IgnatiusStatus ignatius_grid_new_f32(IgnatiusShape shape,
                                     const float *weights,
                                     size_t count,
                                     const IgnatiusRules *rules,
                                     IgnatiusGrid **out);

// `ignatius_grid_new_u8` for doubles, of which the negative, infinite and NaN are walls.
// `rules` may be NULL.
IgnatiusStatus ignatius_grid_new_f64(IgnatiusShape shape,
                                     const double *weights,
                                     size_t count,
                                     const IgnatiusRules *rules,
                                     IgnatiusGrid **out);

// Makes a view for one kind of unit: the grid's cells hold classes, and `costs[class]` prices each. A
// negative, infinite or NaN cost makes a wall. A query fails if some cell holds a class that has no cost.
//
// A view serves wherever a grid does. It copies no cells, so an edit of the grid or of any of its views
// reaches them all. The weights in such edits are classes.
IgnatiusStatus ignatius_grid_with_costs(const IgnatiusGrid *grid,
                                        const double *costs,
                                        size_t count,
                                        IgnatiusGrid **out);

// Makes a grid that later edits of this one leave alone. The cells are copied only at the first edit of
// either, so this is a cheap way to give another thread a snapshot. A view's clone keeps its costs.
IgnatiusStatus ignatius_grid_clone(const IgnatiusGrid *grid, IgnatiusGrid **out);

// Makes the grid for a unit of `height` rows and `width` columns, whose place is its top left cell. It
// pays the dearest of the cells that it covers. Later edits do not reach it.
IgnatiusStatus ignatius_grid_for_size(const IgnatiusGrid *grid,
                                      uint32_t height,
                                      uint32_t width,
                                      IgnatiusGrid **out);

// Makes the grid for a round unit: cells whose clearance is less than `radius` are walls. Later edits do
// not reach it.
IgnatiusStatus ignatius_grid_for_radius(const IgnatiusGrid *grid, double radius, IgnatiusGrid **out);

void ignatius_grid_free(IgnatiusGrid *grid);

// The grid's size.
IgnatiusStatus ignatius_grid_shape(const IgnatiusGrid *grid, IgnatiusShape *out);

// A cell's weight, or INFINITY for a wall. In a view it is the cost of the cell's class.
IgnatiusStatus ignatius_grid_get(const IgnatiusGrid *grid, IgnatiusCell cell, double *out);

// `ignatius_grid_get` for every cell.
IgnatiusStatus ignatius_grid_copy_weights(const IgnatiusGrid *grid, double *weights, size_t capacity);

// Changes a cell's weight. A negative, infinite or NaN weight makes a wall.
IgnatiusStatus ignatius_grid_set(IgnatiusGrid *grid, IgnatiusCell cell, double weight);

// Makes many edits, in order. If one is refused, none is made.
IgnatiusStatus ignatius_grid_set_many(IgnatiusGrid *grid, const IgnatiusEdit *edits, size_t count);

// Gives a rectangle of cells the weights and the walls of another grid, whose first cell comes to lie on
// `corner`. This is the quick way to change many cells.
IgnatiusStatus ignatius_grid_paste(IgnatiusGrid *grid, IgnatiusCell corner, const IgnatiusGrid *patch);

// Adds links, in time for their number. If one is refused, none is added.
IgnatiusStatus ignatius_grid_add_links(IgnatiusGrid *grid, const IgnatiusLink *links, size_t count);

// Removes every link that has the same two ends as one of these, whatever its cost, and gives their number.
IgnatiusStatus ignatius_grid_remove_links(IgnatiusGrid *grid,
                                          const IgnatiusLink *links,
                                          size_t count,
                                          size_t *out);

// Every link that the grid has now.
IgnatiusStatus ignatius_grid_copy_links(const IgnatiusGrid *grid,
                                        IgnatiusLink *links,
                                        size_t capacity,
                                        size_t *count);

// Finds the cheapest route between two cells, and puts it in `route`. There is none if an end is a wall.
// `options` may be NULL.
//
// Once the solver and the route have grown to the queries' size, this allocates nothing. The exceptions
// are options other than a budget, volumes, turns, moves at any angle, and cells of weight zero.
IgnatiusStatus ignatius_grid_route(const IgnatiusGrid *grid,
                                   IgnatiusSolver *solver,
                                   IgnatiusCell from,
                                   IgnatiusCell to,
                                   const IgnatiusRouteOptions *options,
                                   IgnatiusRoute *route);

// Finds the cheapest route from any of `starts` to any of `goals`, in one search. `options` may be NULL.
IgnatiusStatus ignatius_grid_route_any(const IgnatiusGrid *grid,
                                       IgnatiusSolver *solver,
                                       const IgnatiusCell *starts,
                                       size_t start_count,
                                       const IgnatiusCell *goals,
                                       size_t goal_count,
                                       const IgnatiusRouteOptions *options,
                                       IgnatiusRoute *route);

// Whether there is a route from one cell to the other. Where steps are one-way, there may be one there and
// none back. The first call reads the whole grid, and later ones stay quick under edits.
IgnatiusStatus ignatius_grid_connected(const IgnatiusGrid *grid,
                                       IgnatiusSolver *solver,
                                       IgnatiusCell from,
                                       IgnatiusCell to,
                                       bool *out);

// What it costs to walk along these cells. A step that breaks a rule fails, with a message that names it.
IgnatiusStatus ignatius_grid_cost_of(const IgnatiusGrid *grid,
                                     const IgnatiusCell *cells,
                                     size_t count,
                                     double *out);

// Whether the straight line between two cells' centres passes through no wall, its ends included.
IgnatiusStatus ignatius_grid_line_of_sight(const IgnatiusGrid *grid,
                                           IgnatiusCell from,
                                           IgnatiusCell to,
                                           bool *out);

// Some of the cells of a route on this grid, to be joined by straight lines at any angle. Each line is in
// sight, and costs no more than the part of the route that it replaces.
IgnatiusStatus ignatius_grid_smooth(const IgnatiusGrid *grid,
                                    const IgnatiusRoute *route,
                                    IgnatiusCell *cells,
                                    size_t capacity,
                                    size_t *count);

// The distance from every cell's centre to the nearest wall's, in the unit of the cell size. The grid's
// edge is no wall, so with none they are all INFINITY.
IgnatiusStatus ignatius_grid_copy_clearance(const IgnatiusGrid *grid, double *distances, size_t capacity);

// Makes a search that has not begun.
IgnatiusStatus ignatius_search_new(IgnatiusSearch **out);

// Drops any earlier search, and begins one from any of `starts` to any of `goals`. It follows this grid or
// view from then on, and after an edit it mends what it has found, or starts again. `options` may be NULL.
IgnatiusStatus ignatius_search_begin(IgnatiusSearch *search,
                                     const IgnatiusGrid *grid,
                                     const IgnatiusCell *starts,
                                     size_t start_count,
                                     const IgnatiusCell *goals,
                                     size_t goal_count,
                                     const IgnatiusRouteOptions *options);

// Searches on for so much `work`, of which a unit takes a few nanoseconds. Work is counted, not timed, so a
// replay takes the same slices.
//
// If the search is then finished, `route` has the answer for the grid as it is now. Otherwise it has none.
IgnatiusStatus ignatius_search_advance(IgnatiusSearch *search,
                                       uint64_t work,
                                       IgnatiusRoute *route,
                                       IgnatiusSearchProgress *out);

void ignatius_search_free(IgnatiusSearch *search);

// Makes the field of some sources. Those on walls are passed over. `options` may be NULL.
IgnatiusStatus ignatius_grid_field(const IgnatiusGrid *grid,
                                   IgnatiusSolver *solver,
                                   const IgnatiusSource *sources,
                                   size_t count,
                                   const IgnatiusFieldOptions *options,
                                   IgnatiusField **out);

// Makes a field from a start value for each cell, such as one to flee by. A cell whose value is INFINITY
// is no source. `options` may be NULL.
IgnatiusStatus ignatius_grid_field_from_starts(const IgnatiusGrid *grid,
                                               IgnatiusSolver *solver,
                                               const double *starts,
                                               size_t count,
                                               const IgnatiusFieldOptions *options,
                                               IgnatiusField **out);

// The least cost at a cell, or INFINITY if it is a wall, cut off or over the budget.
IgnatiusStatus ignatius_field_cost(const IgnatiusField *field, IgnatiusCell cell, double *out);

// The cell that is one step nearer the nearest source. At that source, and where there is no route, it is
// the cell itself.
IgnatiusStatus ignatius_field_next_step(const IgnatiusField *field, IgnatiusCell cell, IgnatiusCell *out);

// The position, in the list of sources, of the one that gives a cell its cost; or -1 if it has no cost.
IgnatiusStatus ignatius_field_nearest_source(const IgnatiusField *field, IgnatiusCell cell, int32_t *out);

// Puts in `route` a cheapest one between a cell and its nearest source. It ends at the cell, or starts
// there if the field's "direction" is "towards".
IgnatiusStatus ignatius_field_route(const IgnatiusField *field, IgnatiusCell cell, IgnatiusRoute *route);

// `ignatius_field_cost` for every cell.
IgnatiusStatus ignatius_field_copy_costs(const IgnatiusField *field, double *costs, size_t capacity);

// `ignatius_field_nearest_source` for every cell.
IgnatiusStatus ignatius_field_copy_nearest_sources(const IgnatiusField *field,
                                                   int32_t *sources,
                                                   size_t capacity);

// Every cell that has a cost, row by row: under a "budget", a unit's range.
IgnatiusStatus ignatius_field_copy_reached(const IgnatiusField *field,
                                           IgnatiusCell *cells,
                                           size_t capacity,
                                           size_t *count);

void ignatius_field_free(IgnatiusField *field);

// Makes a field with its own copy of the grid, which is repaired after each edit of that copy. It then
// has the very costs and steps of a new field. `options` may be NULL.
IgnatiusStatus ignatius_grid_live_field(const IgnatiusGrid *grid,
                                        const IgnatiusSource *sources,
                                        size_t count,
                                        const IgnatiusFieldOptions *options,
                                        IgnatiusField **out);

// Edits a live field's grid, and repairs the field once. If one edit is refused, none is made.
// If the field was made from a view, the weights are classes.
IgnatiusStatus ignatius_field_set_many(IgnatiusField *field, const IgnatiusEdit *edits, size_t count);

// `ignatius_grid_add_links` for a live field, which is repaired once.
IgnatiusStatus ignatius_field_add_links(IgnatiusField *field, const IgnatiusLink *links, size_t count);

// `ignatius_grid_remove_links` for a live field, which is repaired once.
IgnatiusStatus ignatius_field_remove_links(IgnatiusField *field,
                                           const IgnatiusLink *links,
                                           size_t count,
                                           size_t *out);

// Replaces a live field's sources, and repairs it.
IgnatiusStatus ignatius_field_set_sources(IgnatiusField *field, const IgnatiusSource *sources, size_t count);

// Makes a clone of a live field's grid, as it is now.
IgnatiusStatus ignatius_field_to_grid(const IgnatiusField *field, IgnatiusGrid **out);

// Makes a prepared map, in about the time of some tens to thousands of routes.
IgnatiusStatus ignatius_grid_prepare(const IgnatiusGrid *grid,
                                     IgnatiusSolver *solver,
                                     IgnatiusPreparedMap **out);

// As `ignatius_grid_route`, but it allocates, which the next three do not once the solver is warm.
// `options` may be NULL.
IgnatiusStatus ignatius_prepared_map_route(const IgnatiusPreparedMap *map,
                                           IgnatiusSolver *solver,
                                           IgnatiusCell from,
                                           IgnatiusCell to,
                                           const IgnatiusRouteOptions *options,
                                           IgnatiusRoute *route);

// The cells of the cheapest route. With no route there are none.
IgnatiusStatus ignatius_prepared_map_cells(const IgnatiusPreparedMap *map,
                                           IgnatiusSolver *solver,
                                           IgnatiusCell from,
                                           IgnatiusCell to,
                                           IgnatiusCell *cells,
                                           size_t capacity,
                                           size_t *count);

// The ends and the turns of the cheapest route. With no route there are none.
IgnatiusStatus ignatius_prepared_map_waypoints(const IgnatiusPreparedMap *map,
                                               IgnatiusSolver *solver,
                                               IgnatiusCell from,
                                               IgnatiusCell to,
                                               IgnatiusCell *cells,
                                               size_t capacity,
                                               size_t *count);

// The cost of the cheapest route, without its cells; or INFINITY if there is none.
IgnatiusStatus ignatius_prepared_map_cost(const IgnatiusPreparedMap *map,
                                          IgnatiusSolver *solver,
                                          IgnatiusCell from,
                                          IgnatiusCell to,
                                          double *out);

// Whether there is a route from one cell to the other.
IgnatiusStatus ignatius_prepared_map_connected(const IgnatiusPreparedMap *map,
                                               IgnatiusSolver *solver,
                                               IgnatiusCell from,
                                               IgnatiusCell to,
                                               bool *out);

// As `ignatius_grid_set_many`. After any edit the answers are exact at once, but they may be slower until
// the map is refreshed. If the map was made from a view, the weights are classes.
IgnatiusStatus ignatius_prepared_map_set_many(IgnatiusPreparedMap *map,
                                              const IgnatiusEdit *edits,
                                              size_t count);

// As `ignatius_grid_add_links`.
IgnatiusStatus ignatius_prepared_map_add_links(IgnatiusPreparedMap *map,
                                               const IgnatiusLink *links,
                                               size_t count);

// As `ignatius_grid_remove_links`.
IgnatiusStatus ignatius_prepared_map_remove_links(IgnatiusPreparedMap *map,
                                                  const IgnatiusLink *links,
                                                  size_t count,
                                                  size_t *out);

// Prepares the map again if it has been edited, which restores its speed.
IgnatiusStatus ignatius_prepared_map_refresh(IgnatiusPreparedMap *map, IgnatiusSolver *solver);

// Makes a clone of the map's grid, as it is now.
IgnatiusStatus ignatius_prepared_map_to_grid(const IgnatiusPreparedMap *map, IgnatiusGrid **out);

void ignatius_prepared_map_free(IgnatiusPreparedMap *map);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* IGNATIUS_H */
