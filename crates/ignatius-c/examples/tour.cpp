// The tour of tour.c in C++, where handles free themselves and a failure is an exception.
#include <cmath>
#include <ignatius.h>
#include <iomanip>
#include <iostream>
#include <memory>
#include <stdexcept>
#include <vector>

namespace {

void check(IgnatiusStatus status) {
    if (status != IGNATIUS_STATUS_OK) {
        throw std::runtime_error(ignatius_message());
    }
}

// Calls a function that makes a handle, and owns that.
template <typename Handle, typename Function, typename... Arguments>
auto make(void (*release)(Handle *), Function function, Arguments... arguments) {
    Handle *handle = nullptr;
    check(function(arguments..., &handle));
    return std::unique_ptr<Handle, void (*)(Handle *)>(handle, release);
}

constexpr int side = 40;
enum Class : uint8_t { grass, water, rock };

auto make_grid() {
    std::vector<uint8_t> classes;
    for (int index = 0; index < 2 * side * side; index++) {
        const int row = index / side % side, col = index % side;
        const bool is_rock = row % 8 >= 2 && row % 8 <= 5 && col % 6 == 3;
        classes.push_back(col == side / 2 ? water : is_rock ? rock : grass);
    }
    const auto rules = make(ignatius_rules_free, ignatius_rules_new);
    check(ignatius_rules_set(rules.get(), "moves", "8"));
    check(ignatius_rules_set(rules.get(), "corners", "forbid"));
    return make(ignatius_grid_free, ignatius_grid_new_u8, IgnatiusShape{side, side, 2},
                classes.data(), classes.size(), rules.get());
}

auto view(const IgnatiusGrid *grid, const std::vector<double> &costs) {
    return make(ignatius_grid_free, ignatius_grid_with_costs, grid, costs.data(), costs.size());
}

void report(const char *who, const IgnatiusRoute *route) {
    IgnatiusRouteSummary summary{};
    check(ignatius_route_summary(route, &summary));
    std::vector<IgnatiusCell> turns(summary.cell_count);
    size_t count = 0;
    check(ignatius_route_copy_waypoints(route, turns.data(), turns.size(), &count));
    turns.resize(count);
    std::cout << who << ": " << std::fixed << std::setprecision(3) << summary.cost << " by";
    for (const auto &[row, col, plane] : turns) {
        std::cout << ' ' << row << ',' << col << ',' << plane;
    }
    std::cout << '\n';
}

void tour() {
    const IgnatiusCell home{0, 0, 0}, mine{15, 38, 0}, attic{39, 25, 1};
    const auto solver = make(ignatius_solver_free, ignatius_solver_new);
    const auto route = make(ignatius_route_free, ignatius_route_new);

    const auto grid = make_grid();
    const auto walker = view(grid.get(), {1, INFINITY, INFINITY});
    const auto swimmer = view(grid.get(), {1, 4, INFINITY});
    bool is_connected = false;
    check(ignatius_grid_connected(walker.get(), solver.get(), home, mine, &is_connected));
    std::cout << "a walker " << (is_connected ? "can" : "cannot") << " cross\n";
    check(ignatius_grid_route(swimmer.get(), solver.get(), home, mine, nullptr, route.get()));
    report("swimmer", route.get());

    const IgnatiusLink ladder{mine, {15, 38, 1}, 5};
    check(ignatius_grid_set(grid.get(), {30, side / 2, 0}, grass));
    check(ignatius_grid_add_links(grid.get(), &ladder, 1));
    const auto search = make(ignatius_search_free, ignatius_search_new);
    check(ignatius_search_begin(search.get(), walker.get(), &home, 1, &attic, 1, nullptr));
    int frames = 0;
    for (IgnatiusSearchProgress progress{}; !progress.finished; frames++) {
        check(ignatius_search_advance(search.get(), 2000, route.get(), &progress));
    }
    std::cout << "the search took " << frames << " frames\n";
    report("walker", route.get());

    const IgnatiusSource source{home, 0};
    const IgnatiusEdit bridge{{6, side / 2, 0}, grass};
    const auto towards = make(ignatius_field_options_free, ignatius_field_options_new);
    check(ignatius_field_options_set(towards.get(), "direction", "towards"));
    const auto crowd = make(ignatius_field_free, ignatius_grid_live_field, walker.get(), &source,
                            size_t{1}, towards.get());
    check(ignatius_field_set_many(crowd.get(), &bridge, 1));
    check(ignatius_field_route(crowd.get(), mine, route.get()));
    report("crowd", route.get());

    const auto clear = make(ignatius_grid_free, ignatius_grid_for_radius, swimmer.get(), 1.5);
    const auto robot =
        make(ignatius_prepared_map_free, ignatius_grid_prepare, clear.get(), solver.get());
    check(ignatius_prepared_map_route(robot.get(), solver.get(), home, mine, nullptr, route.get()));
    report("robot", route.get());
}

} // namespace

int main() {
    try {
        tour();
    } catch (const std::exception &error) {
        std::cerr << error.what() << '\n';
        return 1;
    }
}
