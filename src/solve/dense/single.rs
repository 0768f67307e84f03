//! The commonest batch, with nothing else in its loop: Grundy values in normal play, where each move
//! leaves a single position.

use super::batch::{Batch, Bench, Line, MOST_EFFORT};
use super::kernel::bits::{self, BLOCK_BITS};
use super::kernel::ray::{Lineup, Rays, Set};
use super::table::{Cell, VOID};
use crate::solve::Measure;
use crate::solve::shape::Method;
use crate::theory::Play;

struct Single<'a> {
    ceiling: u32,
    is_position: &'a [i32],
    /// For each line that lists its moves: where those of each position start, and their places.
    lists: Vec<(Vec<u32>, &'a [i32])>,
    /// For each position a first place, a stride and a count.
    scans: Vec<[&'a [i32]; 3]>,
}

/// Like [`super::batch::fill`], for the cells from `first` on. `None` for any other batch.
pub fn fill<C: Cell>(
    batch: &Batch,
    cells: &mut [C],
    first: usize,
    rays: &mut [Rays],
    bench: &mut Bench,
) -> Option<(usize, bool)> {
    let is_single = |line: &Line| {
        let is_nested = line.method.is_run() && !line.starts.is_empty();
        line.pieces.len() == 1 && line.method != Method::Window && !is_nested
    };
    if batch.measure != Measure::Grundy(Play::Normal) || !batch.lines.iter().all(is_single) {
        return None;
    }
    let &Batch { ceiling, is_position, .. } = batch;
    let (mut single, mut summarised) =
        (Single { ceiling, is_position, lists: vec![], scans: vec![] }, vec![]);
    for (line, rays) in batch.lines.iter().zip(rays) {
        if !line.method.is_run() {
            let start = |index| line.starts.iter().fold(index, |lane, starts| starts[lane as usize]);
            single.lists.push(((0..=is_position.len() as u32).map(start).collect(), line.places));
            continue;
        }
        let runs = [line.places, line.strides, line.counts];
        match line.is_summarised(line.counts.iter().copied().fold(0, i32::max) as usize, rays) {
            false => single.scans.push(runs),
            true if line.method == Method::Ray => {
                summarised.push(rays.line_up(runs, first, ceiling, cells.len())?)
            }
            true => return None,
        }
    }
    single.warm(cells);
    // Each number of rays has its own code, with no loop over them.
    Some(match summarised.len() {
        0 => single.fill::<C, 0>([], cells, first, bench),
        1 => single.fill::<C, 1>(summarised.try_into().ok()?, cells, first, bench),
        2 => single.fill::<C, 2>(summarised.try_into().ok()?, cells, first, bench),
        3 => single.fill::<C, 3>(summarised.try_into().ok()?, cells, first, bench),
        _ => single.fill::<C, 4>(summarised.try_into().ok()?, cells, first, bench),
    })
}

impl Single<'_> {
    /// Reads the first cell of each scan beforehand. Here these reads overlap; later each would wait by itself.
    fn warm<C: Cell>(&self, cells: &[C]) {
        let firsts = self.scans.iter().flat_map(|[places, ..]| *places);
        let cell = |&place: &i32| cells.get(place as usize).map_or(0, |&cell| cell.into());
        std::hint::black_box(firsts.map(cell).fold(0, |all, cell| all | cell));
    }

    #[inline(never)]
    fn fill<C: Cell, const RAYS: usize>(
        &self,
        mut rays: [Lineup; RAYS],
        cells: &mut [C],
        first: usize,
        bench: &mut Bench,
    ) -> (usize, bool) {
        for (index, &is_position) in self.is_position.iter().enumerate() {
            match is_position {
                0 => cells[first + index] = C::cut(VOID),
                1 if let Some(value) = self.solve(&mut rays, cells, index, bench) => {
                    cells[first + index] = C::cut(!value);
                    if value >= self.ceiling || bench.effort > MOST_EFFORT {
                        return (index + 1, false);
                    }
                }
                _ => return (index, true),
            }
        }
        (self.is_position.len(), false)
    }

    /// `None` if the position needs a closer look.
    #[inline(always)]
    fn solve<C: Cell, const RAYS: usize>(
        &self,
        rays: &mut [Lineup; RAYS],
        cells: &[C],
        index: usize,
        bench: &mut Bench,
    ) -> Option<u32> {
        bench.seen.clear(self.ceiling);
        for (starts, places) in &self.lists {
            let places = &places[starts[index] as usize..starts[index + 1] as usize];
            bench.seen.extend(places.iter().map(|&place| cells[place as u32 as usize].value()));
        }
        for [places, strides, counts] in &self.scans {
            let count = usize::try_from(counts[index]).ok()?;
            let (first, stride) = (places[index] as usize, strides[index] as usize);
            bench
                .seen
                .extend((0..count).map(|step| cells[first.wrapping_add(step.wrapping_mul(stride))].value()));
            bench.effort += count;
        }
        let mut sets = [Set::default(); RAYS];
        for ray in 0..RAYS {
            sets[ray] = rays[ray].set(index, cells)?;
        }
        if bench.seen.has_gap() {
            return None;
        }
        let full = sets.iter().fold(0, |full, set| set.full.max(full));
        let union = |block, word: usize| {
            (0..RAYS).fold(0, |union, ray| union | rays[ray].block(sets[ray], block).0[word])
        };
        let value = match RAYS {
            0 => bench.seen.next_missing(0),
            _ => bits::least_missing(full * BLOCK_BITS, &bench.seen, union),
        };
        if value >= C::LIMIT {
            return None;
        }
        bench.effort += (value / BLOCK_BITS - full) as usize * 4;
        for ray in 0..RAYS {
            rays[ray].close(index, sets[ray], value);
        }
        Some(value)
    }
}
