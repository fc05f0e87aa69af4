// What the C# binding adds to the C functions: exceptions, text, flags of one byte, and lifetimes.
using System;
using Ignatius;

public static class Binding
{
    private static void Check(bool holds, string claim)
    {
        if (!holds)
        {
            throw new InvalidOperationException($"not so: {claim}");
        }
    }

    private static void Throws<T>(Action call, Func<T, bool> isRight, string claim)
        where T : Exception
    {
        try
        {
            call();
        }
        catch (T error)
        {
            Check(isRight(error), $"{claim}: {error.Message}");
            return;
        }
        Check(false, claim);
    }

    private static void Fails(Action call, Status status, string words)
    {
        Throws<IgnatiusException>(call, e => e.Status == status && e.Message.Contains(words),
                                  words);
    }

    public static void Main()
    {
        var grid = Grid.NewF32(new Shape(1, 4), new[] { 1, 2.5f, -1, 1 });
        var solver = Solver.New();
        var route = Route.New();
        Cell start = new Cell(0, 0), beyond = new Cell(0, 3);

        var options = RouteOptions.New();
        options.Set("partial", "true");
        grid.Route(solver, start, beyond, route, options);
        var summary = route.Summary();
        Check(summary.Found && !summary.ReachedGoal && summary.GoalIndex == -1, "the flags");
        Check(summary.Cost == 2.5 && (int)summary.CellCount == 2, "the figures");
        Check(!grid.LineOfSight(start, beyond) && grid.LineOfSight(start, start),
              "a flag's result");

        Fails(() => route.CopyCells(new Cell[1]), Status.ShortBuffer, "needs 2");
        Fails(() => grid.Route(null, start, beyond, route), Status.NullPointer, "`solver`");
        Fails(() => grid.Get(new Cell(0, 4)), Status.Outside, "column 4");
        Fails(() => options.Set("größe", "1"), Status.Invalid, "größe is not known");
        Fails(() => Grid.NewU8(new Shape(1, 4), null), Status.Invalid, "found 0");

        var field = grid.Field(solver, new[] { new Source(start) });
        grid.Dispose();
        Throws<ObjectDisposedException>(() => grid.Get(start), e => true,
                                        "a freed grid is refused");
        var costs = new double[4];
        field.CopyCosts(costs);
        Check(costs[1] == 2.5 && double.IsPositiveInfinity(costs[3]), "a field outlives its grid");
        Console.WriteLine($"the C# binding of Ignatius {Native.Version} works");
    }
}
