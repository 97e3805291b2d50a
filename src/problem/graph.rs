//! A hash of a graph with coloured vertices and labelled edges that does not depend on how the vertices are numbered.
//!
//! Each vertex is coloured again by its neighbours until that tells no more apart. Those that are left alike fall into
//! connected pieces. Within a piece, each vertex of the rarest colour is marked in turn, and the least result counts.

/// How many vertices and edges may be visited in colouring a graph, and in searching one piece of it.
/// Only a very long chain needs more of the first, and only a large and very regular piece more of the second.
const COLOURING_BUDGET: u64 = 4_000_000;
const PIECE_BUDGET: u64 = 250_000;
/// The work that one visit counts as, in units of fuel.
const VISIT_WORK: u64 = 3;

#[derive(Clone, Default)]
pub struct Graph {
    colours: Vec<u64>,
    /// Each edge stands twice, as a vertex, a label and its neighbour. The label says which way it runs.
    edges: Vec<(usize, u64, usize)>,
}

/// Combines two hashes, by two rounds of multiplying and folding. It decides which split a problem belongs
/// to, so it must never change.
#[inline]
pub fn mix(one: u64, other: u64) -> u64 {
    let folded = |number: u64, factor: u64| {
        let product = u128::from(number) * u128::from(factor);
        product as u64 ^ (product >> 64) as u64
    };
    folded(folded(one ^ 0x243f_6a88_85a3_08d3, 0x9e37_79b9_7f4a_7c15) ^ other, 0xd6e8_feb8_6659_fd93)
}

fn unordered_hash(hashes: impl IntoIterator<Item = u64>) -> u64 {
    hashes.into_iter().fold(0, |sum, hash| sum.wrapping_add(mix(hash, 1)))
}

impl Graph {
    pub fn add_vertex(&mut self, colour: u64) -> usize {
        self.colours.push(colour);
        self.colours.len() - 1
    }

    pub fn add_edge(&mut self, from: usize, label: u64, to: usize) {
        self.edges.extend([(from, 2 * label, to), (to, 2 * label + 1, from)]);
    }

    /// Past a budget, the colours alone stand for the graph or the piece. No search stops early, so whether it
    /// fits its budget does not depend on the numbering either.
    pub fn canonical_hash(mut self, work: &mut u64) -> u64 {
        let mut budget = COLOURING_BUDGET;
        let pieces = self.refine(&mut budget).map(|classes| self.pieces(&classes)).unwrap_or_default();
        *work += (COLOURING_BUDGET - budget) * VISIT_WORK;
        let of_piece = |piece: Graph| {
            let colours = unordered_hash(piece.colours.iter().copied());
            let mut budget = PIECE_BUDGET;
            let found = piece.search(&mut budget);
            *work += (PIECE_BUDGET - budget) * VISIT_WORK;
            found.unwrap_or(colours)
        };
        mix(unordered_hash(self.colours), unordered_hash(pieces.into_iter().map(of_piece)))
    }

    fn search(mut self, budget: &mut u64) -> Option<u64> {
        let classes = self.refine(budget)?;
        let colours = unordered_hash(self.colours.iter().copied());
        let pieces = self.pieces(&classes);
        if pieces.len() != 1 || pieces[0].colours.len() < self.colours.len() {
            let hashes = pieces.into_iter().map(|piece| piece.search(budget)).collect::<Option<Vec<_>>>()?;
            return Some(mix(colours, unordered_hash(hashes)));
        }
        let (rarest, _) = *classes.iter().min_by_key(|(colour, size)| (*size, *colour))?;
        let mut least = u64::MAX;
        for vertex in (0..self.colours.len()).filter(|&vertex| self.colours[vertex] == rarest) {
            let mut marked = self.clone();
            marked.colours[vertex] = mix(rarest, 2);
            least = least.min(marked.search(budget)?);
        }
        Some(mix(colours, least))
    }

    /// Colours each vertex by its neighbours until that tells no more apart. Gives each final colour, in
    /// order, with how many vertices have it.
    fn refine(&mut self, budget: &mut u64) -> Option<Vec<(u64, usize)>> {
        let mut classes = self.classes();
        loop {
            *budget = budget.checked_sub((self.colours.len() + self.edges.len()) as u64)?;
            self.recolour();
            let before = std::mem::replace(&mut classes, self.classes());
            if classes.len() <= before.len() {
                return Some(classes);
            }
        }
    }

    fn recolour(&mut self) {
        let mut around = vec![0u64; self.colours.len()];
        for &(vertex, label, neighbour) in &self.edges {
            around[vertex] = around[vertex].wrapping_add(mix(label, self.colours[neighbour]));
        }
        self.colours.iter_mut().zip(around).for_each(|(colour, around)| *colour = mix(*colour, around));
    }

    fn classes(&self) -> Vec<(u64, usize)> {
        let mut colours = self.colours.clone();
        colours.sort_unstable();
        colours.chunk_by(|one, other| one == other).map(|class| (class[0], class.len())).collect()
    }

    /// Leaves out each vertex whose colour is unique, and gives the connected pieces of two or more vertices
    /// that remain.
    ///
    /// Nothing is lost, because the colours already say how the rest is joined to such a vertex.
    fn pieces(&self, classes: &[(u64, usize)]) -> Vec<Graph> {
        let is_shared = |vertex: usize| {
            let found = classes.binary_search_by_key(&self.colours[vertex], |(colour, _)| *colour);
            found.is_ok_and(|at| classes[at].1 > 1)
        };
        let mut edges = self.edges.clone();
        edges.retain(|&(vertex, _, neighbour)| is_shared(vertex) && is_shared(neighbour));
        edges.sort_unstable();
        let mut numbers: Vec<Option<usize>> = vec![None; self.colours.len()];
        let mut pieces = Vec::new();
        for &(start, ..) in &edges {
            if numbers[start].is_some() {
                continue;
            }
            let mut piece = Graph::default();
            numbers[start] = Some(piece.add_vertex(self.colours[start]));
            let mut waiting = vec![(start, 0)];
            while let Some((vertex, number)) = waiting.pop() {
                let first = edges.partition_point(|edge| edge.0 < vertex);
                for &(_, label, neighbour) in edges[first..].iter().take_while(|edge| edge.0 == vertex) {
                    let other = *numbers[neighbour].get_or_insert_with(|| {
                        let other = piece.add_vertex(self.colours[neighbour]);
                        waiting.push((neighbour, other));
                        other
                    });
                    piece.edges.push((number, label, other));
                }
            }
            pieces.push(piece);
        }
        pieces
    }
}
