// Ignatius for C#: exact least-time routes on weighted grids. MIT or Apache-2.0, at your choice.
// generate.py writes this file from ignatius.h, whose rules for threads hold here too.
//
// ignatius_grid_route(grid, ...) is grid.Route(...), and so on. An array brings its own length, a call's
// one result is returned, and a failure is an IgnatiusException. Dispose of a handle to free it at once.

using System;
using System.Runtime.InteropServices;

namespace Ignatius
{
    /// <summary>A call that failed, with the library's message.</summary>
    public sealed class IgnatiusException : Exception
    {
        internal IgnatiusException(Status status, string message) : base(message)
        {
            Status = status;
        }

        public Status Status { get; }
    }

    /// <summary>Memory of the library's, which is freed when this is disposed of or collected.</summary>
    public abstract class Handle : SafeHandle
    {
        internal Handle() : base(IntPtr.Zero, true) { }

        public override bool IsInvalid => handle == IntPtr.Zero;
    }

    /// <summary>The C functions themselves, which can be given a part of an array and throw nothing.</summary>
    public static partial class Native
    {
        private const string Library = "ignatius_c";

        public static string Version => Marshal.PtrToStringUTF8(ignatius_version());

        /// <summary>Throws an IgnatiusException if this thread's latest call gave a failure.</summary>
        public static void Check(Status status)
        {
            if (status != Status.Ok)
            {
                throw new IgnatiusException(status, Marshal.PtrToStringUTF8(ignatius_message()));
            }
        }

        internal static UIntPtr Length(Array items) => (UIntPtr)(items == null ? 0 : items.Length);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        private static extern IntPtr ignatius_message();

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        private static extern IntPtr ignatius_version();
    }

    /// <summary>
    /// How a call ended.
    /// </summary>
    public enum Status
    {
        /// <summary>
        /// It worked. To find that there is no route is no failure.
        /// </summary>
        Ok = 0,

        /// <summary>
        /// A pointer that is needed is NULL.
        /// </summary>
        NullPointer = 1,

        /// <summary>
        /// A buffer has too little room for the result.
        /// </summary>
        ShortBuffer = 2,

        /// <summary>
        /// A cell is outside the grid.
        /// </summary>
        Outside = 3,

        /// <summary>
        /// An argument cannot serve, or some rules do not go together.
        /// </summary>
        Invalid = 4,

        /// <summary>
        /// A total cost does not fit in 64 bits.
        /// </summary>
        Overflow = 5,

        /// <summary>
        /// Memory ran out.
        /// </summary>
        OutOfMemory = 6,

        /// <summary>
        /// A bug in the library. Free the handles that the call could change, and use them no further.
        /// </summary>
        Panic = 7,
    }

    /// <summary>
    /// A place in a grid, counted from zero at the top left: `row` is y, and `col` is x.
    /// </summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct Cell
    {
        public int Row;

        public int Col;

        /// <summary>
        /// The floor of a building, or the slice of a volume. It is 0 on a flat grid.
        /// </summary>
        public int Plane;

        public Cell(int row, int col, int plane = 0)
        {
            Row = row;
            Col = col;
            Plane = plane;
        }
    }

    /// <summary>
    /// A one-way step from a cell to any other, at exactly its cost: stairs, a door or a portal.
    /// </summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct Link
    {
        public Cell From;

        public Cell To;

        public double Cost;

        public Link(Cell from, Cell to, double cost)
        {
            From = from;
            To = to;
            Cost = cost;
        }
    }

    /// <summary>
    /// The figures of a route.
    /// </summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct RouteSummary
    {
        /// <summary>
        /// INFINITY if there is no route.
        /// </summary>
        public double Cost;

        /// <summary>
        /// The distance walked, in the unit of the cell size. Links add nothing.
        /// </summary>
        public double Length;

        /// <summary>
        /// The number of its cells, both ends included.
        /// </summary>
        public UIntPtr CellCount;

        /// <summary>
        /// The position in the list of goals of the one that it reached, or -1 if it reached none.
        /// </summary>
        public int GoalIndex;

        /// <summary>
        /// Whether there is a route.
        /// </summary>
        [MarshalAs(UnmanagedType.U1)] public bool Found;

        /// <summary>
        /// False if there is no route, or if a partial one stops short.
        /// </summary>
        [MarshalAs(UnmanagedType.U1)] public bool ReachedGoal;

        public RouteSummary(double cost, double length, UIntPtr cellCount, int goalIndex, bool found, bool reachedGoal)
        {
            Cost = cost;
            Length = length;
            CellCount = cellCount;
            GoalIndex = goalIndex;
            Found = found;
            ReachedGoal = reachedGoal;
        }
    }

    /// <summary>
    /// A place between the centres of cells, which lie at whole numbers.
    /// </summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct Point
    {
        public double Row;

        public double Col;

        public double Plane;

        public Point(double row, double col, double plane = 0)
        {
            Row = row;
            Col = col;
            Plane = plane;
        }
    }

    /// <summary>
    /// A grid's size. An array with a value for each cell lists them plane by plane, and row by row.
    /// </summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct Shape
    {
        public int Rows;

        public int Cols;

        /// <summary>
        /// It is 1 for a flat grid. More are a volume, or floors if the rules have flat moves, such as 4 or 8.
        /// </summary>
        public int Planes;

        public Shape(int rows, int cols, int planes = 1)
        {
            Rows = rows;
            Cols = cols;
            Planes = planes;
        }
    }

    /// <summary>
    /// A cell's new weight. A negative, infinite or NaN weight makes a wall.
    /// </summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct Edit
    {
        public Cell Cell;

        public double Weight;

        public Edit(Cell cell, double weight)
        {
            Cell = cell;
            Weight = weight;
        }
    }

    /// <summary>
    /// How far a search has come.
    /// </summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct SearchProgress
    {
        /// <summary>
        /// The work done since it began.
        /// </summary>
        public ulong Work;

        /// <summary>
        /// How often edits have made it start again. If that is in every frame, give it more work.
        /// </summary>
        public ulong Restarts;

        /// <summary>
        /// Whether the answer is ready.
        /// </summary>
        [MarshalAs(UnmanagedType.U1)] public bool Finished;

        public SearchProgress(ulong work, ulong restarts, bool finished)
        {
            Work = work;
            Restarts = restarts;
            Finished = finished;
        }
    }

    /// <summary>
    /// A cell that a field spreads from.
    /// </summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct Source
    {
        public Cell Cell;

        /// <summary>
        /// It is added to the cost of every route that uses this source, and is usually 0.
        /// </summary>
        public double Start;

        public Source(Cell cell, double start = 0)
        {
            Cell = cell;
            Start = start;
        }
    }

    /// <summary>
    /// The least cost between some sources and every cell. Later edits of its grid do not reach it. A live
    /// field takes edits of its own, and is read like any other.
    /// </summary>
    public sealed class Field : Handle
    {
        internal static readonly Field Null = new Field();

        private Field() { }

        /// <summary>
        /// The least cost at a cell, or INFINITY if it is a wall, cut off or over the budget.
        /// </summary>
        public double Cost(Cell cell)
        {
            Native.Check(Native.ignatius_field_cost(this, cell, out double result));
            return result;
        }

        /// <summary>
        /// The cell that is one step nearer the nearest source. At that source, and where there is no route, it is
        /// the cell itself.
        /// </summary>
        public Cell NextStep(Cell cell)
        {
            Native.Check(Native.ignatius_field_next_step(this, cell, out Cell result));
            return result;
        }

        /// <summary>
        /// The position, in the list of sources, of the one that gives a cell its cost; or -1 if it has no cost.
        /// </summary>
        public int NearestSource(Cell cell)
        {
            Native.Check(Native.ignatius_field_nearest_source(this, cell, out int result));
            return result;
        }

        /// <summary>
        /// Puts in `route` a cheapest one between a cell and its nearest source. It ends at the cell, or starts
        /// there if the field's "direction" is "towards".
        /// </summary>
        public void Route(Cell cell, Route route)
        {
            Native.Check(Native.ignatius_field_route(this, cell, route ?? Ignatius.Route.Null));
        }

        /// <summary>
        /// `ignatius_field_cost` for every cell.
        /// </summary>
        public void CopyCosts(double[] costs)
        {
            Native.Check(Native.ignatius_field_copy_costs(this, costs, Native.Length(costs)));
        }

        /// <summary>
        /// `ignatius_field_nearest_source` for every cell.
        /// </summary>
        public void CopyNearestSources(int[] sources)
        {
            Native.Check(Native.ignatius_field_copy_nearest_sources(this, sources, Native.Length(sources)));
        }

        /// <summary>
        /// Every cell that has a cost, row by row: under a "budget", a unit's range.
        /// </summary>
        public int CopyReached(Cell[] cells)
        {
            Native.Check(Native.ignatius_field_copy_reached(this, cells, Native.Length(cells), out UIntPtr count));
            return checked((int)count);
        }

        protected override bool ReleaseHandle()
        {
            Native.ignatius_field_free(handle);
            return true;
        }

        /// <summary>
        /// Edits a live field's grid, and repairs the field once. If one edit is refused, none is made.
        /// If the field was made from a view, the weights are classes.
        /// </summary>
        public void SetMany(Edit[] edits)
        {
            Native.Check(Native.ignatius_field_set_many(this, edits, Native.Length(edits)));
        }

        /// <summary>
        /// `ignatius_grid_add_links` for a live field, which is repaired once.
        /// </summary>
        public void AddLinks(Link[] links)
        {
            Native.Check(Native.ignatius_field_add_links(this, links, Native.Length(links)));
        }

        /// <summary>
        /// `ignatius_grid_remove_links` for a live field, which is repaired once.
        /// </summary>
        public int RemoveLinks(Link[] links)
        {
            Native.Check(Native.ignatius_field_remove_links(this, links, Native.Length(links), out UIntPtr result));
            return checked((int)result);
        }

        /// <summary>
        /// Replaces a live field's sources, and repairs it.
        /// </summary>
        public void SetSources(Source[] sources)
        {
            Native.Check(Native.ignatius_field_set_sources(this, sources, Native.Length(sources)));
        }

        /// <summary>
        /// Makes a clone of a live field's grid, as it is now.
        /// </summary>
        public Grid ToGrid()
        {
            Native.Check(Native.ignatius_field_to_grid(this, out Grid result));
            return result;
        }
    }

    /// <summary>
    /// Options for any number of fields.
    /// </summary>
    public sealed class FieldOptions : Handle
    {
        internal static readonly FieldOptions Null = new FieldOptions();

        private FieldOptions() { }

        /// <summary>
        /// Makes the default options of a field.
        /// </summary>
        public static FieldOptions New()
        {
            Native.Check(Native.ignatius_field_options_new(out FieldOptions result));
            return result;
        }

        /// <summary>
        /// Sets an option by name, such as "direction" to "towards". Values are as in `ignatius_rules_set`.
        /// </summary>
        public void Set(string name, string value)
        {
            Native.Check(Native.ignatius_field_options_set(this, name, value));
        }

        /// <summary>
        /// Sets an option that is one number, such as "budget".
        /// </summary>
        public void SetNumber(string name, double value)
        {
            Native.Check(Native.ignatius_field_options_set_number(this, name, value));
        }

        protected override bool ReleaseHandle()
        {
            Native.ignatius_field_options_free(handle);
            return true;
        }
    }

    /// <summary>
    /// Weighted cells and the rules for crossing them, or a view of those.
    /// </summary>
    public sealed class Grid : Handle
    {
        internal static readonly Grid Null = new Grid();

        private Grid() { }

        /// <summary>
        /// Makes a grid from a copy of `weights`, which has one for each cell. A weight of zero is free.
        /// `rules` may be NULL, for the defaults: four moves, or six in a volume.
        ///
        /// The grid keeps this type, so later edits must fit it. If the weights are only 0 and 1, say which is a
        /// wall with `ignatius_rules_set_walls`.
        /// </summary>
        public static Grid NewU8(Shape shape, byte[] weights, Rules rules = null)
        {
            Native.Check(Native.ignatius_grid_new_u8(shape, weights, Native.Length(weights), rules ?? Ignatius.Rules.Null, out Grid result));
            return result;
        }

        /// <summary>
        /// `ignatius_grid_new_u8` for 16-bit weights.
        /// `rules` may be NULL.
        /// </summary>
        public static Grid NewU16(Shape shape, ushort[] weights, Rules rules = null)
        {
            Native.Check(Native.ignatius_grid_new_u16(shape, weights, Native.Length(weights), rules ?? Ignatius.Rules.Null, out Grid result));
            return result;
        }

        /// <summary>
        /// `ignatius_grid_new_u8` for 32-bit weights.
        /// `rules` may be NULL.
        /// </summary>
        public static Grid NewU32(Shape shape, uint[] weights, Rules rules = null)
        {
            Native.Check(Native.ignatius_grid_new_u32(shape, weights, Native.Length(weights), rules ?? Ignatius.Rules.Null, out Grid result));
            return result;
        }

        /// <summary>
        /// `ignatius_grid_new_u8` for signed weights, of which the negative are walls.
        /// `rules` may be NULL.
        /// </summary>
        public static Grid NewI32(Shape shape, int[] weights, Rules rules = null)
        {
            Native.Check(Native.ignatius_grid_new_i32(shape, weights, Native.Length(weights), rules ?? Ignatius.Rules.Null, out Grid result));
            return result;
        }

        /// <summary>
        /// `ignatius_grid_new_u8` for floats, of which the negative, infinite and NaN are walls.
        /// `rules` may be NULL.
        /// </summary>
        public static Grid NewF32(Shape shape, float[] weights, Rules rules = null)
        {
            Native.Check(Native.ignatius_grid_new_f32(shape, weights, Native.Length(weights), rules ?? Ignatius.Rules.Null, out Grid result));
            return result;
        }

        /// <summary>
        /// `ignatius_grid_new_u8` for doubles, of which the negative, infinite and NaN are walls.
        /// `rules` may be NULL.
        /// </summary>
        public static Grid NewF64(Shape shape, double[] weights, Rules rules = null)
        {
            Native.Check(Native.ignatius_grid_new_f64(shape, weights, Native.Length(weights), rules ?? Ignatius.Rules.Null, out Grid result));
            return result;
        }

        /// <summary>
        /// Makes a view for one kind of unit: the grid's cells hold classes, and `costs[class]` prices each. A
        /// negative, infinite or NaN cost makes a wall. A query fails if some cell holds a class that has no cost.
        ///
        /// A view serves wherever a grid does. It copies no cells, so an edit of the grid or of any of its views
        /// reaches them all. The weights in such edits are classes.
        /// </summary>
        public Grid WithCosts(double[] costs)
        {
            Native.Check(Native.ignatius_grid_with_costs(this, costs, Native.Length(costs), out Grid result));
            return result;
        }

        /// <summary>
        /// Makes a grid that later edits of this one leave alone. The cells are copied only at the first edit of
        /// either, so this is a cheap way to give another thread a snapshot. A view's clone keeps its costs.
        /// </summary>
        public Grid Clone()
        {
            Native.Check(Native.ignatius_grid_clone(this, out Grid result));
            return result;
        }

        /// <summary>
        /// Makes the grid for a unit of `height` rows and `width` columns, whose place is its top left cell. It
        /// pays the dearest of the cells that it covers. Later edits do not reach it.
        /// </summary>
        public Grid ForSize(uint height, uint width)
        {
            Native.Check(Native.ignatius_grid_for_size(this, height, width, out Grid result));
            return result;
        }

        /// <summary>
        /// Makes the grid for a round unit: cells whose clearance is less than `radius` are walls. Later edits do
        /// not reach it.
        /// </summary>
        public Grid ForRadius(double radius)
        {
            Native.Check(Native.ignatius_grid_for_radius(this, radius, out Grid result));
            return result;
        }

        protected override bool ReleaseHandle()
        {
            Native.ignatius_grid_free(handle);
            return true;
        }

        /// <summary>
        /// The grid's size.
        /// </summary>
        public Shape Shape()
        {
            Native.Check(Native.ignatius_grid_shape(this, out Shape result));
            return result;
        }

        /// <summary>
        /// A cell's weight, or INFINITY for a wall. In a view it is the cost of the cell's class.
        /// </summary>
        public double Get(Cell cell)
        {
            Native.Check(Native.ignatius_grid_get(this, cell, out double result));
            return result;
        }

        /// <summary>
        /// `ignatius_grid_get` for every cell.
        /// </summary>
        public void CopyWeights(double[] weights)
        {
            Native.Check(Native.ignatius_grid_copy_weights(this, weights, Native.Length(weights)));
        }

        /// <summary>
        /// Changes a cell's weight. A negative, infinite or NaN weight makes a wall.
        /// </summary>
        public void Set(Cell cell, double weight)
        {
            Native.Check(Native.ignatius_grid_set(this, cell, weight));
        }

        /// <summary>
        /// Makes many edits, in order. If one is refused, none is made.
        /// </summary>
        public void SetMany(Edit[] edits)
        {
            Native.Check(Native.ignatius_grid_set_many(this, edits, Native.Length(edits)));
        }

        /// <summary>
        /// Gives a rectangle of cells the weights and the walls of another grid, whose first cell comes to lie on
        /// `corner`. This is the quick way to change many cells.
        /// </summary>
        public void Paste(Cell corner, Grid patch)
        {
            Native.Check(Native.ignatius_grid_paste(this, corner, patch ?? Ignatius.Grid.Null));
        }

        /// <summary>
        /// Adds links, in time for their number. If one is refused, none is added.
        /// </summary>
        public void AddLinks(Link[] links)
        {
            Native.Check(Native.ignatius_grid_add_links(this, links, Native.Length(links)));
        }

        /// <summary>
        /// Removes every link that has the same two ends as one of these, whatever its cost, and gives their number.
        /// </summary>
        public int RemoveLinks(Link[] links)
        {
            Native.Check(Native.ignatius_grid_remove_links(this, links, Native.Length(links), out UIntPtr result));
            return checked((int)result);
        }

        /// <summary>
        /// Every link that the grid has now.
        /// </summary>
        public int CopyLinks(Link[] links)
        {
            Native.Check(Native.ignatius_grid_copy_links(this, links, Native.Length(links), out UIntPtr count));
            return checked((int)count);
        }

        /// <summary>
        /// Finds the cheapest route between two cells, and puts it in `route`. There is none if an end is a wall.
        /// `options` may be NULL.
        ///
        /// Once the solver and the route have grown to the queries' size, this allocates nothing. The exceptions
        /// are options other than a budget, volumes, turns, moves at any angle, and cells of weight zero.
        /// </summary>
        public void Route(Solver solver, Cell from, Cell to, Route route, RouteOptions options = null)
        {
            Native.Check(Native.ignatius_grid_route(this, solver ?? Ignatius.Solver.Null, from, to, options ?? Ignatius.RouteOptions.Null, route ?? Ignatius.Route.Null));
        }

        /// <summary>
        /// Finds the cheapest route from any of `starts` to any of `goals`, in one search. `options` may be NULL.
        /// </summary>
        public void RouteAny(Solver solver, Cell[] starts, Cell[] goals, Route route, RouteOptions options = null)
        {
            Native.Check(Native.ignatius_grid_route_any(this, solver ?? Ignatius.Solver.Null, starts, Native.Length(starts), goals, Native.Length(goals), options ?? Ignatius.RouteOptions.Null, route ?? Ignatius.Route.Null));
        }

        /// <summary>
        /// Whether there is a route from one cell to the other. Where steps are one-way, there may be one there and
        /// none back. The first call reads the whole grid, and later ones stay quick under edits.
        /// </summary>
        public bool Connected(Solver solver, Cell from, Cell to)
        {
            Native.Check(Native.ignatius_grid_connected(this, solver ?? Ignatius.Solver.Null, from, to, out bool result));
            return result;
        }

        /// <summary>
        /// What it costs to walk along these cells. A step that breaks a rule fails, with a message that names it.
        /// </summary>
        public double CostOf(Cell[] cells)
        {
            Native.Check(Native.ignatius_grid_cost_of(this, cells, Native.Length(cells), out double result));
            return result;
        }

        /// <summary>
        /// Whether the straight line between two cells' centres passes through no wall, its ends included.
        /// </summary>
        public bool LineOfSight(Cell from, Cell to)
        {
            Native.Check(Native.ignatius_grid_line_of_sight(this, from, to, out bool result));
            return result;
        }

        /// <summary>
        /// Some of the cells of a route on this grid, to be joined by straight lines at any angle. Each line is in
        /// sight, and costs no more than the part of the route that it replaces.
        /// </summary>
        public int Smooth(Route route, Cell[] cells)
        {
            Native.Check(Native.ignatius_grid_smooth(this, route ?? Ignatius.Route.Null, cells, Native.Length(cells), out UIntPtr count));
            return checked((int)count);
        }

        /// <summary>
        /// The distance from every cell's centre to the nearest wall's, in the unit of the cell size. The grid's
        /// edge is no wall, so with none they are all INFINITY.
        /// </summary>
        public void CopyClearance(double[] distances)
        {
            Native.Check(Native.ignatius_grid_copy_clearance(this, distances, Native.Length(distances)));
        }

        /// <summary>
        /// Makes the field of some sources. Those on walls are passed over. `options` may be NULL.
        /// </summary>
        public Field Field(Solver solver, Source[] sources, FieldOptions options = null)
        {
            Native.Check(Native.ignatius_grid_field(this, solver ?? Ignatius.Solver.Null, sources, Native.Length(sources), options ?? Ignatius.FieldOptions.Null, out Field result));
            return result;
        }

        /// <summary>
        /// Makes a field from a start value for each cell, such as one to flee by. A cell whose value is INFINITY
        /// is no source. `options` may be NULL.
        /// </summary>
        public Field FieldFromStarts(Solver solver, double[] starts, FieldOptions options = null)
        {
            Native.Check(Native.ignatius_grid_field_from_starts(this, solver ?? Ignatius.Solver.Null, starts, Native.Length(starts), options ?? Ignatius.FieldOptions.Null, out Field result));
            return result;
        }

        /// <summary>
        /// Makes a field with its own copy of the grid, which is repaired after each edit of that copy. It then
        /// has the very costs and steps of a new field. `options` may be NULL.
        /// </summary>
        public Field LiveField(Source[] sources, FieldOptions options = null)
        {
            Native.Check(Native.ignatius_grid_live_field(this, sources, Native.Length(sources), options ?? Ignatius.FieldOptions.Null, out Field result));
            return result;
        }

        /// <summary>
        /// Makes a prepared map, in about the time of some tens to thousands of routes.
        /// </summary>
        public PreparedMap Prepare(Solver solver)
        {
            Native.Check(Native.ignatius_grid_prepare(this, solver ?? Ignatius.Solver.Null, out PreparedMap result));
            return result;
        }
    }

    /// <summary>
    /// A copy of a grid, with tables that make its routes many times faster and leave them exact.
    /// </summary>
    public sealed class PreparedMap : Handle
    {
        internal static readonly PreparedMap Null = new PreparedMap();

        private PreparedMap() { }

        /// <summary>
        /// As `ignatius_grid_route`, but it allocates, which the next three do not once the solver is warm.
        /// `options` may be NULL.
        /// </summary>
        public void Route(Solver solver, Cell from, Cell to, Route route, RouteOptions options = null)
        {
            Native.Check(Native.ignatius_prepared_map_route(this, solver ?? Ignatius.Solver.Null, from, to, options ?? Ignatius.RouteOptions.Null, route ?? Ignatius.Route.Null));
        }

        /// <summary>
        /// The cells of the cheapest route. With no route there are none.
        /// </summary>
        public int Cells(Solver solver, Cell from, Cell to, Cell[] cells)
        {
            Native.Check(Native.ignatius_prepared_map_cells(this, solver ?? Ignatius.Solver.Null, from, to, cells, Native.Length(cells), out UIntPtr count));
            return checked((int)count);
        }

        /// <summary>
        /// The ends and the turns of the cheapest route. With no route there are none.
        /// </summary>
        public int Waypoints(Solver solver, Cell from, Cell to, Cell[] cells)
        {
            Native.Check(Native.ignatius_prepared_map_waypoints(this, solver ?? Ignatius.Solver.Null, from, to, cells, Native.Length(cells), out UIntPtr count));
            return checked((int)count);
        }

        /// <summary>
        /// The cost of the cheapest route, without its cells; or INFINITY if there is none.
        /// </summary>
        public double Cost(Solver solver, Cell from, Cell to)
        {
            Native.Check(Native.ignatius_prepared_map_cost(this, solver ?? Ignatius.Solver.Null, from, to, out double result));
            return result;
        }

        /// <summary>
        /// Whether there is a route from one cell to the other.
        /// </summary>
        public bool Connected(Solver solver, Cell from, Cell to)
        {
            Native.Check(Native.ignatius_prepared_map_connected(this, solver ?? Ignatius.Solver.Null, from, to, out bool result));
            return result;
        }

        /// <summary>
        /// As `ignatius_grid_set_many`. After any edit the answers are exact at once, but they may be slower until
        /// the map is refreshed. If the map was made from a view, the weights are classes.
        /// </summary>
        public void SetMany(Edit[] edits)
        {
            Native.Check(Native.ignatius_prepared_map_set_many(this, edits, Native.Length(edits)));
        }

        /// <summary>
        /// As `ignatius_grid_add_links`.
        /// </summary>
        public void AddLinks(Link[] links)
        {
            Native.Check(Native.ignatius_prepared_map_add_links(this, links, Native.Length(links)));
        }

        /// <summary>
        /// As `ignatius_grid_remove_links`.
        /// </summary>
        public int RemoveLinks(Link[] links)
        {
            Native.Check(Native.ignatius_prepared_map_remove_links(this, links, Native.Length(links), out UIntPtr result));
            return checked((int)result);
        }

        /// <summary>
        /// Prepares the map again if it has been edited, which restores its speed.
        /// </summary>
        public void Refresh(Solver solver)
        {
            Native.Check(Native.ignatius_prepared_map_refresh(this, solver ?? Ignatius.Solver.Null));
        }

        /// <summary>
        /// Makes a clone of the map's grid, as it is now.
        /// </summary>
        public Grid ToGrid()
        {
            Native.Check(Native.ignatius_prepared_map_to_grid(this, out Grid result));
            return result;
        }

        protected override bool ReleaseHandle()
        {
            Native.ignatius_prepared_map_free(handle);
            return true;
        }
    }

    /// <summary>
    /// Holds the answer of the latest search that it was given to: a route, or that there is none. After a
    /// search that failed, it holds none. Keep one and reuse it, since it keeps its memory.
    /// </summary>
    public sealed class Route : Handle
    {
        internal static readonly Route Null = new Route();

        private Route() { }

        /// <summary>
        /// Makes a holder for routes, which has none yet.
        /// </summary>
        public static Route New()
        {
            Native.Check(Native.ignatius_route_new(out Route result));
            return result;
        }

        /// <summary>
        /// Whether there is a route, and its figures.
        /// </summary>
        public RouteSummary Summary()
        {
            Native.Check(Native.ignatius_route_summary(this, out RouteSummary result));
            return result;
        }

        /// <summary>
        /// The cells in the order of travel, both ends included. With no route there are none.
        /// </summary>
        public int CopyCells(Cell[] cells)
        {
            Native.Check(Native.ignatius_route_copy_cells(this, cells, Native.Length(cells), out UIntPtr count));
            return checked((int)count);
        }

        /// <summary>
        /// The two ends and the cells at which the route turns, with both ends of each link.
        /// </summary>
        public int CopyWaypoints(Cell[] cells)
        {
            Native.Check(Native.ignatius_route_copy_waypoints(this, cells, Native.Length(cells), out UIntPtr count));
            return checked((int)count);
        }

        /// <summary>
        /// The cost so far at each of the route's cells.
        /// </summary>
        public int CopyTimes(double[] times)
        {
            Native.Check(Native.ignatius_route_copy_times(this, times, Native.Length(times), out UIntPtr count));
            return checked((int)count);
        }

        /// <summary>
        /// With moves at any angle, the corners of the route's line. With other moves there are none.
        /// </summary>
        public int CopyPoints(Point[] points)
        {
            Native.Check(Native.ignatius_route_copy_points(this, points, Native.Length(points), out UIntPtr count));
            return checked((int)count);
        }

        protected override bool ReleaseHandle()
        {
            Native.ignatius_route_free(handle);
            return true;
        }
    }

    /// <summary>
    /// Options for any number of routes.
    /// </summary>
    public sealed class RouteOptions : Handle
    {
        internal static readonly RouteOptions Null = new RouteOptions();

        private RouteOptions() { }

        /// <summary>
        /// Makes the default options of a route.
        /// </summary>
        public static RouteOptions New()
        {
            Native.Check(Native.ignatius_route_options_new(out RouteOptions result));
            return result;
        }

        /// <summary>
        /// Sets an option by name, such as "partial" to "true". Values are as in `ignatius_rules_set`.
        /// </summary>
        public void Set(string name, string value)
        {
            Native.Check(Native.ignatius_route_options_set(this, name, value));
        }

        /// <summary>
        /// Sets an option that is one number, such as "budget".
        /// </summary>
        public void SetNumber(string name, double value)
        {
            Native.Check(Native.ignatius_route_options_set_number(this, name, value));
        }

        protected override bool ReleaseHandle()
        {
            Native.ignatius_route_options_free(handle);
            return true;
        }
    }

    /// <summary>
    /// The rules of movement, set in any order. Whether they suit each other shows when a grid is made with
    /// them. That grid has its own copy, so later changes do not reach it.
    /// </summary>
    public sealed class Rules : Handle
    {
        internal static readonly Rules Null = new Rules();

        private Rules() { }

        /// <summary>
        /// Makes the default rules.
        /// </summary>
        public static Rules New()
        {
            Native.Check(Native.ignatius_rules_new(out Rules result));
            return result;
        }

        /// <summary>
        /// Sets a rule by the name that it has in Python, such as "moves" to "8", or "corners" to "forbid".
        ///
        /// A value is a word, a number, numbers between commas, "true" or "false"; or a list or an object in JSON,
        /// such as "[[0, 1], [1, 0]]" for moves of your own. The message for an unknown name lists all the names.
        /// </summary>
        public void Set(string name, string value)
        {
            Native.Check(Native.ignatius_rules_set(this, name, value));
        }

        /// <summary>
        /// Sets a rule that is one number, such as "cell_size", with no need to print it in the right locale.
        /// </summary>
        public void SetNumber(string name, double value)
        {
            Native.Check(Native.ignatius_rules_set_number(this, name, value));
        }

        /// <summary>
        /// Names the weights that are walls, also in later edits.
        ///
        /// A grid of only 0 and 1 is a mask if one of those is named, and its open cells then cost 1. With an empty
        /// list, it is a grid of weights or classes like any other.
        /// </summary>
        public void SetWalls(double[] weights)
        {
            Native.Check(Native.ignatius_rules_set_walls(this, weights, Native.Length(weights)));
        }

        /// <summary>
        /// Forbids the move by `down` rows and `right` columns from each cell that is not 0 in `mask`: for ledges,
        /// one-way streets and thin walls. Calls for the same move add up.
        /// </summary>
        public void Block(int down, int right, byte[] mask)
        {
            Native.Check(Native.ignatius_rules_block(this, down, right, mask, Native.Length(mask)));
        }

        /// <summary>
        /// Adds links. Each works while both its ends are open.
        /// </summary>
        public void AddLinks(Link[] links)
        {
            Native.Check(Native.ignatius_rules_add_links(this, links, Native.Length(links)));
        }

        /// <summary>
        /// Makes slope count, by the rule "walk". `heights` has one for each cell, in the unit of the cell size.
        /// A cell whose height is NaN or infinite is a wall.
        /// </summary>
        public void SetElevation(double[] heights)
        {
            Native.Check(Native.ignatius_rules_set_elevation(this, heights, Native.Length(heights)));
        }

        /// <summary>
        /// Makes a step's length the metres between its cells' centres on WGS 84. It takes the latitude of each
        /// row and the width of a cell, in degrees.
        /// </summary>
        public void SetGeodesic(double[] latitudes, double cellWidth)
        {
            Native.Check(Native.ignatius_rules_set_geodesic(this, latitudes, Native.Length(latitudes), cellWidth));
        }

        protected override bool ReleaseHandle()
        {
            Native.ignatius_rules_free(handle);
            return true;
        }
    }

    /// <summary>
    /// A search for a route that does only so much work at a time, and finds the very route that a whole one
    /// would. It has its own working memory, so keep one and reuse it.
    /// </summary>
    public sealed class Search : Handle
    {
        internal static readonly Search Null = new Search();

        private Search() { }

        /// <summary>
        /// Makes a search that has not begun.
        /// </summary>
        public static Search New()
        {
            Native.Check(Native.ignatius_search_new(out Search result));
            return result;
        }

        /// <summary>
        /// Drops any earlier search, and begins one from any of `starts` to any of `goals`. It follows this grid or
        /// view from then on, and after an edit it mends what it has found, or starts again. `options` may be NULL.
        /// </summary>
        public void Begin(Grid grid, Cell[] starts, Cell[] goals, RouteOptions options = null)
        {
            Native.Check(Native.ignatius_search_begin(this, grid ?? Ignatius.Grid.Null, starts, Native.Length(starts), goals, Native.Length(goals), options ?? Ignatius.RouteOptions.Null));
        }

        /// <summary>
        /// Searches on for so much `work`, of which a unit takes a few nanoseconds. Work is counted, not timed, so a
        /// replay takes the same slices.
        ///
        /// If the search is then finished, `route` has the answer for the grid as it is now. Otherwise it has none.
        /// </summary>
        public SearchProgress Advance(ulong work, Route route)
        {
            Native.Check(Native.ignatius_search_advance(this, work, route ?? Ignatius.Route.Null, out SearchProgress result));
            return result;
        }

        protected override bool ReleaseHandle()
        {
            Native.ignatius_search_free(handle);
            return true;
        }
    }

    /// <summary>
    /// The working memory of searches, which is kept from one to the next. One solver serves any number of
    /// grids. Each thread that searches needs its own.
    /// </summary>
    public sealed class Solver : Handle
    {
        internal static readonly Solver Null = new Solver();

        private Solver() { }

        /// <summary>
        /// Makes a solver, which holds no memory yet.
        /// </summary>
        public static Solver New()
        {
            Native.Check(Native.ignatius_solver_new(out Solver result));
            return result;
        }

        /// <summary>
        /// Lets each large field use up to this many threads, which end with the call. The default is one.
        /// </summary>
        public void SetThreads(uint threads)
        {
            Native.Check(Native.ignatius_solver_set_threads(this, threads));
        }

        protected override bool ReleaseHandle()
        {
            Native.ignatius_solver_free(handle);
            return true;
        }
    }

    public static partial class Native
    {
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status ignatius_route_options_new(out RouteOptions result);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status ignatius_route_options_set(RouteOptions options, [MarshalAs(UnmanagedType.LPUTF8Str)] string name, [MarshalAs(UnmanagedType.LPUTF8Str)] string value);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status ignatius_route_options_set_number(RouteOptions options, [MarshalAs(UnmanagedType.LPUTF8Str)] string name, double value);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern void ignatius_route_options_free(IntPtr handle);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status ignatius_field_options_new(out FieldOptions result);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status ignatius_field_options_set(FieldOptions options, [MarshalAs(UnmanagedType.LPUTF8Str)] string name, [MarshalAs(UnmanagedType.LPUTF8Str)] string value);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status ignatius_field_options_set_number(FieldOptions options, [MarshalAs(UnmanagedType.LPUTF8Str)] string name, double value);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern void ignatius_field_options_free(IntPtr handle);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status ignatius_rules_new(out Rules result);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status ignatius_rules_set(Rules rules, [MarshalAs(UnmanagedType.LPUTF8Str)] string name, [MarshalAs(UnmanagedType.LPUTF8Str)] string value);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status ignatius_rules_set_number(Rules rules, [MarshalAs(UnmanagedType.LPUTF8Str)] string name, double value);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status ignatius_rules_set_walls(Rules rules, [In] double[] weights, UIntPtr count);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status ignatius_rules_block(Rules rules, int down, int right, [In] byte[] mask, UIntPtr count);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status ignatius_rules_add_links(Rules rules, [In] Link[] links, UIntPtr count);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status ignatius_rules_set_elevation(Rules rules, [In] double[] heights, UIntPtr count);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status ignatius_rules_set_geodesic(Rules rules, [In] double[] latitudes, UIntPtr count, double cellWidth);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern void ignatius_rules_free(IntPtr handle);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status ignatius_solver_new(out Solver result);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status ignatius_solver_set_threads(Solver solver, uint threads);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern void ignatius_solver_free(IntPtr handle);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status ignatius_route_new(out Route result);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status ignatius_route_summary(Route route, out RouteSummary result);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status ignatius_route_copy_cells(Route route, [Out] Cell[] cells, UIntPtr capacity, out UIntPtr count);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status ignatius_route_copy_waypoints(Route route, [Out] Cell[] cells, UIntPtr capacity, out UIntPtr count);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status ignatius_route_copy_times(Route route, [Out] double[] times, UIntPtr capacity, out UIntPtr count);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status ignatius_route_copy_points(Route route, [Out] Point[] points, UIntPtr capacity, out UIntPtr count);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern void ignatius_route_free(IntPtr handle);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status ignatius_grid_new_u8(Shape shape, [In] byte[] weights, UIntPtr count, Rules rules, out Grid result);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status ignatius_grid_new_u16(Shape shape, [In] ushort[] weights, UIntPtr count, Rules rules, out Grid result);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status ignatius_grid_new_u32(Shape shape, [In] uint[] weights, UIntPtr count, Rules rules, out Grid result);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status ignatius_grid_new_i32(Shape shape, [In] int[] weights, UIntPtr count, Rules rules, out Grid result);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status ignatius_grid_new_f32(Shape shape, [In] float[] weights, UIntPtr count, Rules rules, out Grid result);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status ignatius_grid_new_f64(Shape shape, [In] double[] weights, UIntPtr count, Rules rules, out Grid result);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status ignatius_grid_with_costs(Grid grid, [In] double[] costs, UIntPtr count, out Grid result);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status ignatius_grid_clone(Grid grid, out Grid result);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status ignatius_grid_for_size(Grid grid, uint height, uint width, out Grid result);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status ignatius_grid_for_radius(Grid grid, double radius, out Grid result);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern void ignatius_grid_free(IntPtr handle);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status ignatius_grid_shape(Grid grid, out Shape result);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status ignatius_grid_get(Grid grid, Cell cell, out double result);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status ignatius_grid_copy_weights(Grid grid, [Out] double[] weights, UIntPtr capacity);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status ignatius_grid_set(Grid grid, Cell cell, double weight);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status ignatius_grid_set_many(Grid grid, [In] Edit[] edits, UIntPtr count);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status ignatius_grid_paste(Grid grid, Cell corner, Grid patch);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status ignatius_grid_add_links(Grid grid, [In] Link[] links, UIntPtr count);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status ignatius_grid_remove_links(Grid grid, [In] Link[] links, UIntPtr count, out UIntPtr result);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status ignatius_grid_copy_links(Grid grid, [Out] Link[] links, UIntPtr capacity, out UIntPtr count);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status ignatius_grid_route(Grid grid, Solver solver, Cell from, Cell to, RouteOptions options, Route route);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status ignatius_grid_route_any(Grid grid, Solver solver, [In] Cell[] starts, UIntPtr startCount, [In] Cell[] goals, UIntPtr goalCount, RouteOptions options, Route route);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status ignatius_grid_connected(Grid grid, Solver solver, Cell from, Cell to, [MarshalAs(UnmanagedType.U1)] out bool result);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status ignatius_grid_cost_of(Grid grid, [In] Cell[] cells, UIntPtr count, out double result);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status ignatius_grid_line_of_sight(Grid grid, Cell from, Cell to, [MarshalAs(UnmanagedType.U1)] out bool result);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status ignatius_grid_smooth(Grid grid, Route route, [Out] Cell[] cells, UIntPtr capacity, out UIntPtr count);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status ignatius_grid_copy_clearance(Grid grid, [Out] double[] distances, UIntPtr capacity);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status ignatius_search_new(out Search result);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status ignatius_search_begin(Search search, Grid grid, [In] Cell[] starts, UIntPtr startCount, [In] Cell[] goals, UIntPtr goalCount, RouteOptions options);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status ignatius_search_advance(Search search, ulong work, Route route, out SearchProgress result);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern void ignatius_search_free(IntPtr handle);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status ignatius_grid_field(Grid grid, Solver solver, [In] Source[] sources, UIntPtr count, FieldOptions options, out Field result);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status ignatius_grid_field_from_starts(Grid grid, Solver solver, [In] double[] starts, UIntPtr count, FieldOptions options, out Field result);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status ignatius_field_cost(Field field, Cell cell, out double result);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status ignatius_field_next_step(Field field, Cell cell, out Cell result);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status ignatius_field_nearest_source(Field field, Cell cell, out int result);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status ignatius_field_route(Field field, Cell cell, Route route);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status ignatius_field_copy_costs(Field field, [Out] double[] costs, UIntPtr capacity);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status ignatius_field_copy_nearest_sources(Field field, [Out] int[] sources, UIntPtr capacity);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status ignatius_field_copy_reached(Field field, [Out] Cell[] cells, UIntPtr capacity, out UIntPtr count);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern void ignatius_field_free(IntPtr handle);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status ignatius_grid_live_field(Grid grid, [In] Source[] sources, UIntPtr count, FieldOptions options, out Field result);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status ignatius_field_set_many(Field field, [In] Edit[] edits, UIntPtr count);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status ignatius_field_add_links(Field field, [In] Link[] links, UIntPtr count);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status ignatius_field_remove_links(Field field, [In] Link[] links, UIntPtr count, out UIntPtr result);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status ignatius_field_set_sources(Field field, [In] Source[] sources, UIntPtr count);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status ignatius_field_to_grid(Field field, out Grid result);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status ignatius_grid_prepare(Grid grid, Solver solver, out PreparedMap result);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status ignatius_prepared_map_route(PreparedMap map, Solver solver, Cell from, Cell to, RouteOptions options, Route route);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status ignatius_prepared_map_cells(PreparedMap map, Solver solver, Cell from, Cell to, [Out] Cell[] cells, UIntPtr capacity, out UIntPtr count);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status ignatius_prepared_map_waypoints(PreparedMap map, Solver solver, Cell from, Cell to, [Out] Cell[] cells, UIntPtr capacity, out UIntPtr count);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status ignatius_prepared_map_cost(PreparedMap map, Solver solver, Cell from, Cell to, out double result);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status ignatius_prepared_map_connected(PreparedMap map, Solver solver, Cell from, Cell to, [MarshalAs(UnmanagedType.U1)] out bool result);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status ignatius_prepared_map_set_many(PreparedMap map, [In] Edit[] edits, UIntPtr count);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status ignatius_prepared_map_add_links(PreparedMap map, [In] Link[] links, UIntPtr count);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status ignatius_prepared_map_remove_links(PreparedMap map, [In] Link[] links, UIntPtr count, out UIntPtr result);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status ignatius_prepared_map_refresh(PreparedMap map, Solver solver);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status ignatius_prepared_map_to_grid(PreparedMap map, out Grid result);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern void ignatius_prepared_map_free(IntPtr handle);
    }
}
