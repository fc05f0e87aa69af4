// The tour of tour.c in C#. Compile it together with Ignatius.cs.
using System;
using System.Globalization;
using Ignatius;

public static class Tour
{
    private const int Side = 40;
    private const byte Grass = 0, Water = 1, Rock = 2;
    private const double Wall = double.PositiveInfinity;

    private static Grid MakeGrid()
    {
        var classes = new byte[2 * Side * Side];
        for (int index = 0; index < classes.Length; index++)
        {
            int row = index / Side % Side, col = index % Side;
            bool isRock = row % 8 >= 2 && row % 8 <= 5 && col % 6 == 3;
            classes[index] = col == Side / 2 ? Water : isRock ? Rock : Grass;
        }
        using (var rules = Rules.New())
        {
            rules.Set("moves", "8");
            rules.Set("corners", "forbid");
            return Grid.NewU8(new Shape(Side, Side, 2), classes, rules);
        }
    }

    private static void Report(string who, Route route)
    {
        var turns = new Cell[100];
        int count = route.CopyWaypoints(turns);
        string cost = route.Summary().Cost.ToString("F3", CultureInfo.InvariantCulture);
        Console.Write($"{who}: {cost} by");
        for (int i = 0; i < count; i++)
        {
            Console.Write($" {turns[i].Row},{turns[i].Col},{turns[i].Plane}");
        }
        Console.WriteLine();
    }

    // The collector frees these handles. Dispose of one to free it at once.
    public static void Main()
    {
        Cell home = new Cell(0, 0), mine = new Cell(15, 38), attic = new Cell(39, 25, 1);
        var solver = Solver.New();
        var route = Route.New();

        var grid = MakeGrid();
        var walker = grid.WithCosts(new[] { 1, Wall, Wall });
        var swimmer = grid.WithCosts(new[] { 1, 4, Wall });
        bool isConnected = walker.Connected(solver, home, mine);
        Console.WriteLine(isConnected ? "a walker can cross" : "a walker cannot cross");
        swimmer.Route(solver, home, mine, route);
        Report("swimmer", route);

        grid.Set(new Cell(30, Side / 2), Grass);
        grid.AddLinks(new[] { new Link(mine, new Cell(15, 38, 1), 5) });
        var search = Search.New();
        search.Begin(walker, new[] { home }, new[] { attic });
        int frames = 1;
        while (!search.Advance(2000, route).Finished)
        {
            frames++;
        }
        Console.WriteLine($"the search took {frames} frames");
        Report("walker", route);

        var towards = FieldOptions.New();
        towards.Set("direction", "towards");
        var crowd = walker.LiveField(new[] { new Source(home) }, towards);
        crowd.SetMany(new[] { new Edit(new Cell(6, Side / 2), Grass) });
        crowd.Route(mine, route);
        Report("crowd", route);

        var robot = swimmer.ForRadius(1.5).Prepare(solver);
        robot.Route(solver, home, mine, route);
        Report("robot", route);
    }
}
