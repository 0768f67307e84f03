//! The commonest batch, with nothing else in its loop: Grundy values in normal play, where each move
//! leaves a single position.

use super::batch::{Batch, Bench, Line, MOST_EFFORT};
use super::kernel::bits;
use super::kernel::ray::{self, Lineup, Rays};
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
    /// For each position, how many of the first words are full in the set of some ray.
    full: Vec<u32>,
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
    let (full, mut summarised) = (vec![0; is_position.len()], vec![]);
    let mut single = Single { ceiling, is_position, lists: vec![], scans: vec![], full };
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
                summarised.push(rays.line_up(cells, runs, first as u32, ceiling, &mut single.full)?)
            }
            true => return None,
        }
    }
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
    fn fill<C: Cell, const RAYS: usize>(
        &self,
        rays: [Lineup; RAYS],
        cells: &mut [C],
        first: usize,
        bench: &mut Bench,
    ) -> (usize, bool) {
        match RAYS > 0
            && self.lists.is_empty()
            && self.scans.is_empty()
            && rays.iter().all(Lineup::has_joined)
        {
            true => self.solve_all::<C, RAYS, true>(rays, cells, first, bench),
            false => self.solve_all::<C, RAYS, false>(rays, cells, first, bench),
        }
    }

    /// With `PURE`, all moves go along lines that the positions have joined, so no cell need be read.
    #[inline(never)]
    fn solve_all<C: Cell, const RAYS: usize, const PURE: bool>(
        &self,
        mut rays: [Lineup; RAYS],
        cells: &mut [C],
        first: usize,
        bench: &mut Bench,
    ) -> (usize, bool) {
        let (mut done, mut is_stuck) = (0, false);
        for (&is_position, &full) in self.is_position.iter().zip(&self.full) {
            match is_position {
                0 => cells[first + done] = C::cut(VOID),
                1 if let Some(value) = self.solve::<C, RAYS, PURE>(&mut rays, cells, done, full, bench) => {
                    cells[first + done] = C::cut(!value);
                    if value >= self.ceiling || bench.effort > MOST_EFFORT {
                        done += 1;
                        break;
                    }
                }
                _ => {
                    is_stuck = true;
                    break;
                }
            }
            done += 1;
        }
        rays.iter_mut().for_each(|ray| ray.done = done);
        (done, is_stuck)
    }

    /// `None` if the position needs a closer look.
    #[inline(always)]
    fn solve<C: Cell, const RAYS: usize, const PURE: bool>(
        &self,
        rays: &mut [Lineup; RAYS],
        cells: &[C],
        index: usize,
        full: u32,
        bench: &mut Bench,
    ) -> Option<u32> {
        if !PURE {
            self.read_others(cells, index, bench)?;
        }
        let depth = ray::depth(self.ceiling);
        let mut sets: [(&mut [u64], bool); RAYS] = std::array::from_fn(|_| Default::default());
        for (set, ray) in sets.iter_mut().zip(rays) {
            if !PURE {
                ray.catch_up(index, depth, cells)?;
            }
            *set = ray.set(index, depth);
        }
        let word = |word: usize| sets.iter().fold(0, |union, (set, _)| union | set[word]);
        let value = match RAYS {
            0 => bench.seen.next_missing(0),
            _ if PURE => bits::first_gap(full as usize, word),
            _ => bits::least_missing(full * 64, &bench.seen, word),
        };
        if value >= C::LIMIT {
            return None;
        }
        sets.iter_mut().filter(|(_, has_joined)| *has_joined).for_each(|(set, _)| bits::insert(set, value));
        bench.effort += (value / 64 - full) as usize;
        Some(value)
    }

    /// Notes the options that are on no ray. `None` if the position needs a closer look.
    #[inline(always)]
    fn read_others<C: Cell>(&self, cells: &[C], index: usize, bench: &mut Bench) -> Option<()> {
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
        (!bench.seen.has_gap()).then_some(())
    }
}
