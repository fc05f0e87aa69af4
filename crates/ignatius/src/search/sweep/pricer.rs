//! The step cost applied to whole rows of a tile.

use crate::model::{Cell, Charge, Crossing, Offset, StepRule, Surroundings, Tile};
use crate::simd::{AREA, Floats, Row, SIDE, WideLane, outlined};
use crate::weights::{FromWeight, Graph, Window};
use fearless_simd::Simd;

/// An offset as the transposed tile sees it, if `is_transposed`.
#[inline(always)]
pub(crate) fn in_view((down, right): Offset, is_transposed: bool) -> Offset {
    if is_transposed {
        (right, down)
    } else {
        (down, right)
    }
}

/// The weights and heights around a tile, upright or transposed.
#[derive(Clone)]
pub(crate) struct Windows<L> {
    pub weights: Window<L>,
    heights: Window<L>,
}

impl<L: WideLane + FromWeight> Windows<L> {
    pub fn new() -> Self {
        Self {
            weights: Window::new(),
            heights: Window::new(),
        }
    }

    #[inline(always)]
    pub fn load<S: Simd>(&mut self, simd: S, graph: Graph<'_>, tile: Tile) {
        self.weights.load_weights(simd, graph, tile);
        if L::IS_FLOAT
            && let Some(slopes) = &graph.table.slopes
        {
            self.heights.load_heights(
                simd,
                graph,
                &slopes.elevation.heights,
                L::from_f64(0.0),
                tile,
            );
        }
    }

    /// Transposes the whole windows if `is_whole`, and else only the cells that the steps out of the
    /// left and right sides read.
    #[inline(always)]
    pub fn transpose_into<S: Simd>(
        &self,
        simd: S,
        graph: Graph<'_>,
        is_whole: bool,
        other: &mut Self,
    ) {
        // The heights matter only on slopes.
        let count = 1 + usize::from(L::IS_FLOAT && graph.table.slopes.is_some());
        for (from, to) in [
            (&self.weights, &mut other.weights),
            (&self.heights, &mut other.heights),
        ]
        .into_iter()
        .take(count)
        {
            if is_whole {
                from.transpose_into(simd, graph.table.reach, to);
            } else {
                from.transpose_borders_into(graph.table.reach, to);
            }
        }
    }

    pub fn weights(&self) -> &Window<L> {
        &self.weights
    }
}

/// The surroundings of the sixteen steps that start in one row.
pub(super) struct AroundRow<'a, S, L> {
    pub simd: S,
    pub windows: &'a Windows<L>,
    pub row: usize,
    pub is_transposed: bool,
}

impl<S: Simd, L: WideLane + FromWeight> Surroundings<L::Row<S>> for AroundRow<'_, S, L> {
    #[inline(always)]
    fn constant(&self, value: f64) -> L::Row<S> {
        Row::splat(self.simd, L::from_f64(value))
    }
    #[inline(always)]
    fn weight(&self, offset: Offset) -> L::Row<S> {
        Row::load(
            self.simd,
            self.windows
                .weights
                .row(self.row, in_view(offset, self.is_transposed)),
        )
    }
    #[inline(always)]
    fn height(&self, offset: Offset) -> L::Row<S> {
        Row::load(
            self.simd,
            self.windows
                .heights
                .row(self.row, in_view(offset, self.is_transposed)),
        )
    }
}

/// The surroundings of sixteen steps in a volume, which pass no other cell.
struct InVolume<S: Simd> {
    simd: S,
    left: Floats<S>,
    entered: Floats<S>,
}

impl<S: Simd> Surroundings<Floats<S>> for InVolume<S> {
    #[inline(always)]
    fn constant(&self, value: f64) -> Floats<S> {
        Row::splat(self.simd, value)
    }
    #[inline(always)]
    fn weight(&self, offset: Offset) -> Floats<S> {
        if offset == (0, 0) {
            self.left
        } else {
            self.entered
        }
    }
    fn height(&self, _: Offset) -> Floats<S> {
        unreachable!("a volume has no slopes")
    }
}

/// The costs of a move in a volume, given the weights of the cells that it leaves and enters.
#[inline(always)]
pub(crate) fn price_in_volume<S: Simd>(
    simd: S,
    charge: Charge,
    length: f64,
    left: Floats<S>,
    entered: Floats<S>,
) -> Floats<S> {
    // Any offset but none names the cell entered.
    let rule = StepRule {
        offset: (1, 0),
        charge,
        crossing: Crossing::Free,
        slopes: None,
        is_backward: false,
    };
    rule.cost(
        Row::splat(simd, length),
        &InVolume {
            simd,
            left,
            entered,
        },
    )
}

/// Prices moves from the rows of one view of a tile. The steps from walls get any cost, unless the
/// charge is the mean.
#[derive(Clone, Copy)]
pub(crate) struct Pricer<'a, L> {
    pub graph: Graph<'a>,
    /// The charge of the graph's table of moves, or another that gives the same costs on this ground.
    pub charge: Charge,
    pub tile: Tile,
    pub windows: &'a Windows<L>,
    pub is_transposed: bool,
}

impl<L: WideLane + FromWeight> Pricer<'_, L> {
    /// The costs of a move from one row.
    #[inline(always)]
    pub fn row<S: Simd>(&self, simd: S, index: usize, row: usize) -> L::Row<S> {
        let rule = self.rule(index);
        let known = &self.graph.table.moves[index];
        if rule.slopes.is_none() && known.has_one_length() && !known.is_restricted() {
            let length = Row::splat(simd, L::from_f64(known.length));
            return StepRule {
                slopes: None,
                ..rule
            }
            .cost(length, &self.around(simd, row));
        }
        outlined!(simd, {
            let rule = if L::IS_FLOAT {
                rule
            } else {
                StepRule {
                    slopes: None,
                    ..rule
                }
            };
            let costs: L::Row<S> = rule.cost(
                self.lengths(simd, index, row, &mut 0),
                &self.around(simd, row),
            );
            costs.without(self.barred(index, row))
        })
    }

    /// Writes the costs of a move from every row.
    #[inline(always)]
    pub fn table<S: Simd>(&self, simd: S, index: usize, out: &mut [L; AREA]) {
        let rule = self.rule(index);
        let known = &self.graph.table.moves[index];
        // Each arm gives the loop its rule as constants, which takes the branches out of it.
        macro_rules! fill {
            (|$row:pat_param| $length:expr, $($field:ident: $value:expr),*) => {{
                let rule = StepRule { $($field: $value,)* ..rule };
                for (row, out) in out.as_chunks_mut::<SIDE>().0.iter_mut().enumerate() {
                    let $row = row;
                    rule.cost::<L::Row<S>>($length, &self.around(simd, row)).store(out);
                }
            }};
        }
        let length = Row::splat(simd, L::from_f64(known.length));
        let mut hint = 0;
        match (rule.charge, rule.crossing) {
            _ if L::IS_FLOAT && rule.slopes.is_some() => {
                outlined!(
                    simd,
                    fill!(|row| self.lengths(simd, index, row, &mut hint),)
                )
            }
            _ if L::IS_FLOAT && !known.has_one_length() => {
                outlined!(simd, self.table_of_lengths(simd, index, out))
            }
            (Charge::Mean, Crossing::Free) if L::IS_FLOAT => {
                fill!(|_| length, charge: Charge::Mean, crossing: Crossing::Free, slopes: None)
            }
            (Charge::Mean, Crossing::OneOpen) if L::IS_FLOAT => {
                fill!(|_| length, charge: Charge::Mean, crossing: Crossing::OneOpen, slopes: None)
            }
            (Charge::Mean, Crossing::BothOpen) if L::IS_FLOAT => {
                fill!(|_| length, charge: Charge::Mean, crossing: Crossing::BothOpen, slopes: None)
            }
            (Charge::Enter, Crossing::Free) => {
                fill!(|_| length, charge: Charge::Enter, crossing: Crossing::Free, slopes: None)
            }
            _ => fill!(|_| length, slopes: None),
        }
        self.forbid_barred(simd, index, out);
    }

    /// [`Self::table`] on level ground for a move whose length varies. The lengths are written first, and
    /// each is then replaced by its cost.
    #[inline(always)]
    fn table_of_lengths<S: Simd>(&self, simd: S, index: usize, out: &mut [L; AREA]) {
        let (this, rule, lines) = (*self, self.rule(index), out.as_chunks_mut::<SIDE>().0);
        let known = &self.graph.table.moves[index];
        known.lengths_in(
            self.tile.corner(),
            self.is_transposed,
            #[inline(always)]
            |line, lengths| {
                for (out, length) in lines[line].iter_mut().zip(lengths) {
                    *out = L::from_f64(length);
                }
            },
        );
        macro_rules! price {
            ($($field:ident: $value:expr),*) => {{
                let rule = StepRule { $($field: $value,)* slopes: None, ..rule };
                for (row, line) in lines.iter_mut().enumerate() {
                    rule.cost(L::Row::<S>::load(simd, line), &this.around(simd, row)).store(line);
                }
            }};
        }
        match (rule.charge, rule.crossing) {
            (Charge::Mean, Crossing::Free) => {
                price!(charge: Charge::Mean, crossing: Crossing::Free)
            }
            (Charge::Mean, Crossing::OneOpen) => {
                price!(charge: Charge::Mean, crossing: Crossing::OneOpen)
            }
            _ => price!(),
        }
    }

    /// Writes the costs of a move from every row, and those of the steps back to them. The move must
    /// not be blocked anywhere.
    #[inline(always)]
    pub fn tables_both_ways<S: Simd>(
        &self,
        simd: S,
        index: usize,
        there: &mut [L; AREA],
        back: &mut [L; AREA],
    ) {
        let rule = self.rule(index);
        macro_rules! fill {
            ($rule:expr) => {
                outlined!(simd, {
                    let this = *self;
                    let rule = $rule;
                    let mut hint = 0;
                    for row in 0..SIDE {
                        let costs = rule.costs::<L::Row<S>, true>(
                            this.lengths(simd, index, row, &mut hint),
                            &this.around(simd, row),
                        );
                        costs[0].store(&mut there[row * SIDE..]);
                        costs[1].store(&mut back[row * SIDE..]);
                    }
                })
            };
        }
        match (rule.charge, rule.crossing, rule.slopes) {
            (Charge::Mean, Crossing::Free, Some(slopes)) => fill!(StepRule {
                charge: Charge::Mean,
                crossing: Crossing::Free,
                slopes: Some(slopes),
                ..rule
            }),
            _ => fill!(rule),
        }
        for out in [there, back] {
            self.forbid_barred(simd, index, out);
        }
    }

    #[inline(always)]
    fn rule(&self, index: usize) -> StepRule<'_> {
        StepRule {
            charge: self.charge,
            ..self.graph.table.rule(index)
        }
    }

    #[inline(always)]
    fn around<S: Simd>(&self, simd: S, row: usize) -> AroundRow<'_, S, L> {
        AroundRow {
            simd,
            windows: self.windows,
            row,
            is_transposed: self.is_transposed,
        }
    }

    /// The lengths of a move from one row. `hint` starts at 0, and speeds up the rows that follow.
    #[inline(always)]
    fn lengths<S: Simd>(&self, simd: S, index: usize, row: usize, hint: &mut usize) -> L::Row<S> {
        let known = &self.graph.table.moves[index];
        // Lengths that vary make the totals floats.
        if !L::IS_FLOAT || known.has_one_length() {
            return Row::splat(simd, L::from_f64(known.length));
        }
        let lengths = known.lengths_from(self.first_cell(row), self.is_transposed, hint);
        let mut lanes = [L::UNREACHED; SIDE];
        for (lane, length) in lanes.iter_mut().zip(lengths) {
            *lane = L::from_f64(length);
        }
        Row::load(simd, &lanes)
    }

    /// The cell in the first lane of a row of this view.
    #[inline(always)]
    fn first_cell(&self, row: usize) -> Cell {
        (self.tile.corner()).offset(in_view((row as isize, 0), self.is_transposed))
    }

    /// The lanes of a row whose cells may not take a move.
    #[inline(always)]
    fn barred(&self, index: usize, row: usize) -> u16 {
        let table = self.graph.table;
        let first = self.first_cell(row);
        table.moves[index].barred(table.shape, first, self.is_transposed, table.is_backward)
    }

    /// Makes the [barred](Self::barred) steps in a table of costs illegal.
    #[inline(always)]
    fn forbid_barred<S: Simd>(&self, simd: S, index: usize, costs: &mut [L; AREA]) {
        if self.graph.table.moves[index].is_restricted() {
            for (row, costs) in costs.as_chunks_mut::<SIDE>().0.iter_mut().enumerate() {
                L::Row::<S>::load(simd, costs)
                    .without(self.barred(index, row))
                    .store(costs);
            }
        }
    }
}
