//! Tests that reach inside: they force each engine and CPU level, and read the work counters.

mod agreement;
mod limits;
mod mazes;
mod oracle;
mod scenes;
mod work;
mod worst;

use crate::Solver;
use crate::engine::Method;
use fearless_simd::{Level, Simd};

/// Every instruction set that this processor has and the engines are compiled for.
fn levels() -> Vec<Level> {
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

/// A solver that chooses freely, then one for each engine at each level.
fn solvers() -> Vec<Solver> {
    let forced = levels()
        .into_iter()
        .flat_map(|level| Method::ALL.map(|method| (level, Some(method))));
    let choices = [(Level::new(), None)].into_iter().chain(forced);
    choices
        .map(|(level, forced)| {
            let mut solver = Solver::new();
            (solver.engine.level, solver.engine.forced) = (level, forced);
            solver
        })
        .collect()
}

fn describe(solver: &Solver) -> String {
    format!(
        "{:?} forced on {:?}",
        solver.engine.forced, solver.engine.level
    )
}
