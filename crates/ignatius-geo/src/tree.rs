//! A minimum spanning tree of a matrix of costs.

/// The two ways along one route differ by less than this share, which is only rounding.
const ROUNDING: f64 = 1e-12;

/// The pairs that join all sites most cheaply, by Prim's algorithm, in order. Where a route and its
/// reverse differ, the cheaper counts and is given. Sites that no route joins make a forest.
pub fn spanning_pairs(costs: &[Vec<f64>]) -> Vec<(usize, usize)> {
    let cheaper = |a: usize, b: usize| {
        let (low, high) = (a.min(b), a.max(b));
        match costs[high][low] < costs[low][high] * (1.0 - ROUNDING) {
            true => (costs[high][low], (high, low)),
            false => (costs[low][high], (low, high)),
        }
    };
    // Each site that is not yet in the tree, and its cheapest way in.
    let mut waiting: Vec<_> = (0..costs.len())
        .map(|site| (site, (f64::INFINITY, (site, site))))
        .collect();
    let mut pairs = Vec::new();
    while let Some(next) =
        (0..waiting.len()).min_by(|&a, &b| waiting[a].1.0.total_cmp(&waiting[b].1.0))
    {
        let (joined, (cost, pair)) = waiting.remove(next);
        pairs.extend(cost.is_finite().then_some(pair));
        for (site, best) in &mut waiting {
            let offer = cheaper(joined, *site);
            *best = if offer.0 < best.0 { offer } else { *best };
        }
    }
    pairs.sort_unstable();
    pairs
}
