//! The commonest batch, with nothing else in its loop: Grundy values in normal play, where each move
//! leaves a single position, and each ray runs along the row or comes from the rows before it.

use multiversion::multiversion;

use super::batch::{Batch, Bench, Line, MOST_EFFORT};
use super::kernel::bits::{self, BLOCK_BITS, Block};
use super::kernel::ray::{Rays, Read, Set};
use super::table::{Cell, VOID};
use crate::solve::Measure;
use crate::solve::shape::Method;
use crate::theory::Play;

/// The moves that are read one by one.
#[derive(Default)]
struct Moves<'a> {
    /// For each line that lists them: where those of each position start, and their places.
    lists: Vec<(Vec<u32>, &'a [i32])>,
    /// First places, strides and counts.
    scans: Vec<[&'a [i32]; 3]>,
}

/// The values on the rays.
#[derive(Default)]
struct Sets<'a> {
    /// For each ray from earlier rows: its blocks, and each position's set.
    across: Vec<(&'a [Block], Vec<Set>)>,
    /// The ray that runs along the row, and how many cells it has before the batch.
    along: Option<(&'a mut Rays, u32)>,
}

/// Like [`super::batch::fill`], for the cells from `first` on. `None` for any other batch.
#[multiversion(targets(
    "x86_64+avx512bw+avx512dq+avx512vl+bmi1+bmi2+popcnt",
    "x86_64+avx2+bmi1+bmi2+popcnt"
))]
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
    let (mut moves, mut sets) = (Moves::default(), Sets::default());
    for (line, rays) in batch.lines.iter().zip(rays) {
        let longest = if line.method.is_run() { line.counts.iter().copied().fold(0, i32::max) } else { 0 };
        match line.method {
            Method::Ray if line.is_summarised(longest as usize, rays) => {
                sets.add(line, cells, first, batch.ceiling, rays)?
            }
            _ if line.is_summarised(longest as usize, rays) => return None,
            _ => moves.add(line, batch.is_position.len()),
        }
    }
    Some(if sets.across.is_empty() && sets.along.is_none() {
        moves.warm(cells);
        each_position(
            batch,
            cells,
            first,
            bench,
            #[inline(always)]
            |index, cells, bench| {
                moves.read(index, cells, batch.ceiling, bench).map(|()| bench.seen.next_missing(0))
            },
        )
    } else {
        bench.seen.clear(batch.ceiling);
        let has_moves = !moves.lists.is_empty() || !moves.scans.is_empty();
        each_position(
            batch,
            cells,
            first,
            bench,
            #[inline(always)]
            |index, cells, bench| {
                if has_moves {
                    moves.read(index, cells, batch.ceiling, bench)?;
                }
                Some(sets.take_mex(index, bench))
            },
        )
    })
}

/// `mex` gives `None` where a position needs a closer look.
#[inline(always)]
fn each_position<C: Cell>(
    batch: &Batch,
    cells: &mut [C],
    first: usize,
    bench: &mut Bench,
    mut mex: impl FnMut(usize, &[C], &mut Bench) -> Option<u32>,
) -> (usize, bool) {
    for (index, &is_position) in batch.is_position.iter().enumerate() {
        match is_position {
            0 => cells[first + index] = C::cut(VOID),
            1 if let Some(value) = mex(index, cells, bench).filter(|&value| value < C::LIMIT) => {
                cells[first + index] = C::cut(!value);
                if value >= batch.ceiling || bench.effort > MOST_EFFORT {
                    return (index + 1, false);
                }
            }
            _ => return (index, true),
        }
    }
    (batch.is_position.len(), false)
}

impl<'a> Moves<'a> {
    fn add(&mut self, line: &Line<'a>, positions: usize) {
        if line.method.is_run() {
            return self.scans.push([line.places, line.strides, line.counts]);
        }
        let start = |index| line.starts.iter().fold(index, |lane, starts| starts[lane as usize]);
        self.lists.push(((0..=positions as u32).map(start).collect(), line.places));
    }

    /// Reads the first cell of each scan beforehand. Here these reads overlap; later each would wait by itself.
    #[inline(always)]
    fn warm<C: Cell>(&self, cells: &[C]) {
        let firsts = self.scans.iter().flat_map(|[places, ..]| *places);
        std::hint::black_box(
            firsts.fold(0, |all, &place| all | cells.get(place as usize).map_or(0, |&cell| cell.into())),
        );
    }

    /// Marks the values of a position's options. `None` if one is not ready.
    #[inline(always)]
    fn read<C: Cell>(&self, index: usize, cells: &[C], ceiling: u32, bench: &mut Bench) -> Option<()> {
        let Bench { seen, effort, .. } = bench;
        seen.clear(ceiling);
        for (starts, places) in &self.lists {
            let places = &places[starts[index] as usize..starts[index + 1] as usize];
            seen.extend(places.iter().map(|&place| cells[place as u32 as usize].value()));
        }
        for [places, strides, counts] in &self.scans {
            if counts[index] != 0 {
                let count = usize::try_from(counts[index]).ok()?;
                let (first, stride) = (places[index] as usize, strides[index] as usize);
                seen.extend(
                    (0..count).map(|step| cells[first.wrapping_add(step.wrapping_mul(stride))].value()),
                );
                *effort += count;
            }
        }
        (!seen.has_gap()).then_some(())
    }
}

impl<'a> Sets<'a> {
    #[inline(always)]
    fn add<C: Cell>(
        &mut self,
        &Line { places, strides, counts, .. }: &Line,
        cells: &[C],
        first: usize,
        ceiling: u32,
        rays: &'a mut Rays,
    ) -> Option<()> {
        let start = *places.last()?;
        let reaches_itself = |((&place, &count), own): ((&i32, &i32), i32)| {
            (count >= 0) & (count == own - start) & ((place == start) | (count == 0))
        };
        let runs = places.iter().zip(counts).zip(first as i32..);
        if strides[0] != 1 || !runs.fold(true, |all, run| all & reaches_itself(run)) {
            let sets = rays.read_across(cells, [places, strides, counts], ceiling)?;
            self.across.push((&rays.blocks, sets));
        } else if self.along.is_none()
            && let Read::Done(_) = rays.read(cells, [start as usize, 1, counts[0] as usize], ceiling, None)
        {
            self.along = Some((rays, counts[0] as u32));
        } else {
            return None;
        }
        Some(())
    }

    /// The position's value, which joins those of the row.
    #[inline(always)]
    fn take_mex(&mut self, index: usize, Bench { seen, effort, .. }: &mut Bench) -> u32 {
        let (along, full) = self.along.as_ref().map_or((&[][..], 0), |(rays, _)| {
            let Set { start, full } = rays.last_set();
            (&rays.blocks[start as usize..], full)
        });
        let full = self.across.iter().fold(full, |full, (_, sets)| full.max(sets[index].full));
        let gap = bits::least_missing(
            full * BLOCK_BITS,
            seen,
            #[inline(always)]
            |block| {
                let mut union = along.get(block).copied().unwrap_or_default();
                for (blocks, sets) in &self.across {
                    union = union.union(blocks[sets[index].start as usize + block]);
                }
                union
            },
        );
        if let Some((rays, before)) = &mut self.along {
            rays.push(*before + index as u32 + 1, gap);
        }
        *effort += (gap.value / BLOCK_BITS - full) as usize * 4;
        gap.value
    }
}
