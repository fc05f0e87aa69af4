//! A row for each cell of a route, or with `--cost-only` a row for each query.

use super::{Answer, RouteWriter};
use std::io::{self, Write};

pub fn begin(out: &mut dyn Write, writer: &RouteWriter) -> io::Result<()> {
    let has_planes = writer.map.planes().is_some();
    let columns = match (writer.cost_only, &writer.map.geo) {
        (true, _) if has_planes => "from_plane,from_row,from_col,to_plane,to_row,to_col",
        (false, _) if has_planes => "plane,row,col",
        (true, _) => "from_row,from_col,to_row,to_col",
        (false, Some(_)) => "row,col,x,y",
        (false, None) => "row,col",
    };
    writeln!(out, "query,{columns},cost")
}

pub fn write(
    out: &mut Vec<u8>,
    writer: &RouteWriter,
    number: usize,
    answer: &Answer,
) -> io::Result<()> {
    let walk = answer.outcome.as_ref().ok();
    if writer.cost_only {
        let cost = walk.map(|walk| walk.cost().to_string()).unwrap_or_default();
        return writeln!(
            out,
            "{number},{},{},{cost}",
            writer.map.address(answer.from),
            writer.map.address(answer.to)
        );
    }
    for (&cell, time) in walk
        .iter()
        .flat_map(|walk| walk.cells.iter().zip(&walk.times))
    {
        write!(out, "{number},{}", writer.map.address(cell))?;
        if let Some([x, y]) = writer.map.geo.as_ref().map(|geo| geo.centre(cell)) {
            write!(out, ",{x},{y}")?;
        }
        writeln!(out, ",{time}")?;
    }
    Ok(())
}
