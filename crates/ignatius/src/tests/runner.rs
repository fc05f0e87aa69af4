//! Answers queries by a chosen engine, through the same reset, seed and run as a solver.

use crate::search::{Crew, Engine, LowerBound, Problem, Query, Search, Work};
use crate::{Cell, Error, Field, FieldOptions, Grid, Route, Solver, Source};
use fearless_simd::{Level, Simd};
use std::fmt;

/// Every instruction set that this processor has and the engines are compiled for.
pub fn levels() -> Vec<Level> {
    let best = Level::new();
    #[cfg(target_arch = "x86_64")]
    let levels = [
        best.as_sse2().map(Simd::level),
        best.as_sse4_2().map(Simd::level),
        best.as_avx2().map(Simd::level),
    ];
    #[cfg(target_arch = "aarch64")]
    let levels = [best.as_neon().map(Simd::level)];
    #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
    let levels = [Some(best)];
    levels.into_iter().flatten().collect()
}

pub struct Runner {
    solver: Solver,
    level: Level,
    /// The engine to start with, and what it may spend. With none, the solver chooses.
    pub forced: Option<(Engine, i64)>,
    /// The forced engine started the last query, and so did work on it.
    pub started: bool,
    /// For fields alone: the crew that takes over from the forced engine.
    crew: Option<Crew>,
    /// The work after which the search pauses each time, if it does.
    slice: Option<i64>,
}

const UNLIMITED: i64 = i64::MAX / 2;

impl Runner {
    pub fn free() -> Self {
        Self::new(Level::new(), None)
    }

    fn new(level: Level, forced: Option<(Engine, i64)>) -> Self {
        Self {
            solver: Solver {
                prepared: None,
                search: Search::new(level),
                ..Solver::new()
            },
            level,
            forced,
            started: false,
            crew: None,
            slice: None,
        }
    }

    /// One that chooses freely; each engine that has vector code at each level, and each other one;
    /// and each sweep with a debt that makes it hand over to a queue at once, or soon.
    pub fn all() -> Vec<Self> {
        let mut all = vec![Self::free()];
        for engine in Engine::ALL {
            let levels = if engine.sweeps() || engine == Engine::Buckets {
                levels()
            } else {
                vec![Level::new()]
            };
            all.extend(
                levels
                    .into_iter()
                    .map(|level| Self::new(level, Some((engine, UNLIMITED)))),
            );
            if engine.sweeps() {
                all.extend(
                    [-UNLIMITED, 0].map(|credit| Self::new(Level::new(), Some((engine, credit)))),
                );
            }
        }
        all
    }

    /// One that chooses freely, and each engine at each level, pausing as often as it can or now and then.
    pub fn sliced() -> Vec<Self> {
        let mut all = Self::all();
        all.retain(|runner| runner.forced.is_none() || runner.sole_engine().is_some());
        for (runner, slice) in all[1..].iter_mut().zip([1, 700].into_iter().cycle()) {
            runner.slice = Some(slice);
        }
        all
    }

    /// One that chooses freely, and crews of several sizes at each level. They take over from each
    /// sweep, and some are in debt, so that they hand over to a queue.
    pub fn crews() -> Vec<Self> {
        let with_crew = |level, forced, threads, after| Self {
            crew: Some(Crew { threads, after }),
            ..Self::new(level, Some(forced))
        };
        let floats = (Engine::SweepFloat, UNLIMITED);
        let mut all = vec![Self::free()];
        all.extend(
            levels()
                .into_iter()
                .map(|level| with_crew(level, floats, 2, 1)),
        );
        all.extend([
            with_crew(Level::new(), floats, 1, 1),
            with_crew(Level::new(), floats, 5, 600),
            with_crew(Level::new(), (Engine::Sweep16, UNLIMITED), 3, 1),
            with_crew(Level::new(), (Engine::Sweep32, UNLIMITED), 3, 300),
            with_crew(Level::new(), (Engine::SweepFloat, -UNLIMITED), 2, 1),
        ]);
        all
    }

    /// The engine that it was told to run to the end.
    pub fn sole_engine(&self) -> Option<Engine> {
        self.forced
            .filter(|forced| forced.1 == UNLIMITED)
            .map(|forced| forced.0)
    }

    /// The engine that finished the last search.
    pub fn engine(&self) -> Engine {
        self.solver.search.engine
    }

    pub fn work(&self) -> Work {
        self.solver.search.work
    }

    /// Searches, and returns true, unless the forced engine cannot take the query.
    pub fn search(
        &mut self,
        grid: &Grid,
        query: &Query,
        bound: Option<&dyn LowerBound>,
    ) -> Result<bool, Error> {
        let (problem, search) = (
            &Problem::new(query, &grid.weights, bound),
            &mut self.solver.search,
        );
        let Some((engine, credit)) = self.forced else {
            return search.solve(problem).map(|()| true);
        };
        self.started = engine.can_start(query);
        if !self.started {
            return Ok(false);
        }
        search.reset(query, engine)?;
        if let Some(slice) = self.slice {
            for seed in &query.seeds {
                search.seed(problem, seed.cell, seed.raw)?;
            }
            while !search.run_slice(problem, &mut slice.clone())? {}
            return Ok(true);
        }
        // Half of the seeds come after a first run, so that every engine also resumes.
        for seeds in query.seeds.chunks(query.seeds.len().div_ceil(2).max(1)) {
            for seed in seeds {
                search.seed(problem, seed.cell, seed.raw)?;
            }
            while let Err(stop) = search.run_engine(problem, credit) {
                search.hand_over(query, stop)?;
            }
        }
        let Work {
            tile_visits,
            expansions,
            ..
        } = search.work;
        assert!(engine.sweeps() || tile_visits == 0, "{self}");
        assert!(
            !self.engine().sweeps()
                || (expansions == 0 && (tile_visits > 0 || query.seeds.is_empty())),
            "{self}"
        );
        assert!(
            self.engine() == engine
                || self.sole_engine().is_none()
                || query.dearest_step > 64.0
                || query.highest_seed > 10_000,
            "{self} fell through"
        );
        Ok(true)
    }

    pub fn distances(&self) -> &crate::search::Distances {
        &self.solver.search.distances
    }

    /// `None` if the forced engine cannot take the query.
    pub fn route(
        &mut self,
        grid: &Grid,
        sources: &[Cell],
        goals: &[Cell],
        bound: Option<&dyn LowerBound>,
    ) -> Option<Result<Option<Route>, Error>> {
        if self.forced.is_none() && bound.is_none() {
            return Some(self.solver.route_any(grid, sources, goals));
        }
        let query = grid
            .route_query(&sources.iter().map(Source::from).collect::<Vec<_>>(), goals)
            .unwrap();
        let searched = self.search(grid, &query, bound).unwrap();
        let route = || self.solver.route_to_cheapest(grid, &query, goals);
        searched.then(|| Ok(route()?.map(|(_, route)| route)))
    }

    /// `None` if the forced engine cannot take the query.
    pub fn field(
        &mut self,
        grid: &Grid,
        sources: &[Source],
        options: FieldOptions,
    ) -> Option<Result<Field, Error>> {
        if self.forced.is_none() {
            return Some(self.solver.field_with(grid, sources, options));
        }
        let query = grid.query(sources, options).unwrap();
        let searched = match self.crew {
            Some(crew) => self.search_with_crew(grid, &query, crew),
            None => self.search(grid, &query, None).unwrap(),
        };
        searched.then(|| Field::new(grid, query, self.solver.search.distances.detach()?))
    }

    /// Counts as [started](Self::started) only if the crew took over, and finished unless it is in debt.
    fn search_with_crew(&mut self, grid: &Grid, query: &Query, crew: Crew) -> bool {
        let (engine, credit) = self.forced.expect("a crew takes over from an engine");
        self.started = false;
        if !engine.can_start(query) || !Crew::can_take(query) {
            return false;
        }
        let (problem, search) = (
            &Problem::new(query, &grid.weights, None),
            &mut self.solver.search,
        );
        search.reset(query, engine).unwrap();
        for seed in &query.seeds {
            search.seed(problem, seed.cell, seed.raw).unwrap();
        }
        search.run_with_crew(problem, crew, credit).unwrap();
        self.started = match credit {
            UNLIMITED => search.distances.flat.is_some(),
            _ => search.engine == Engine::HeapFloat,
        };
        true
    }
}

impl fmt::Display for Runner {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{:?} forced on {:?} with {:?}",
            self.forced, self.level, self.crew
        )
    }
}
