//! Lists the pairs among runs, releases or languages that are to be compared.

/// Each pair of positions, once.
pub fn pairs(count: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..count).flat_map(move |first| (first + 1..count).map(move |second| (first, second)))
}
