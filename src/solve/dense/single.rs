//! The commonest batch, with nothing else in its loop: Grundy values in normal play, where each move
//! leaves a single position.

use super::batch::{Batch, Bench, Line, MOST_EFFORT};
use super::kernel::ray::{Rays, Read};
use super::table::{Cell, VOID};
use crate::solve::Measure;
use crate::solve::shape::Method;
use crate::theory::Play;

pub struct Single<'a> {
    ceiling: u32,
    is_position: &'a [i32],
    /// For each line that lists its moves: where those of each position start, and their places.
    lists: Vec<(Vec<u32>, &'a [i32])>,
    runs: Vec<Run<'a>>,
}

struct Run<'a> {
    /// The number of its line, if that is a ray.
    ray: Option<usize>,
    places: &'a [i32],
    strides: &'a [i32],
    counts: &'a [i32],
}

impl<'a> Single<'a> {
    /// `None` for any other batch.
    pub fn new(batch: &Batch<'a>) -> Option<Self> {
        let &Batch { measure: Measure::Grundy(Play::Normal), ceiling, is_position, .. } = batch else {
            return None;
        };
        let is_single = |line: &Line| line.pieces.len() == 1 && line.method != Method::Window;
        if !batch.lines.iter().all(is_single) {
            return None;
        }
        let (mut lists, mut runs) = (vec![], vec![]);
        for (number, &Line { method, ref starts, places, strides, counts, .. }) in
            batch.lines.iter().enumerate()
        {
            if !method.is_run() {
                let start = |index| starts.iter().fold(index, |lane, starts| starts[lane as usize]);
                lists.push(((0..=is_position.len() as u32).map(start).collect(), places));
            } else if starts.is_empty() {
                runs.push(Run { ray: (method == Method::Ray).then_some(number), places, strides, counts });
            } else {
                return None;
            }
        }
        Some(Self { ceiling, is_position, lists, runs })
    }

    /// Like [`super::batch::fill`], for a table with one view.
    pub fn fill<C: Cell>(
        &self,
        cells: &mut [C],
        first: usize,
        rays: &mut [Rays],
        bench: &mut Bench,
    ) -> (usize, bool) {
        for (index, &is_position) in self.is_position.iter().enumerate() {
            match is_position {
                0 => cells[first + index] = C::cut(VOID),
                1 if let Some(value) = self.mex(index, cells, rays, bench) => {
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
    fn mex<C: Cell>(&self, index: usize, cells: &[C], rays: &mut [Rays], bench: &mut Bench) -> Option<u32> {
        let Bench { seen, sets, effort, .. } = bench;
        seen.clear(self.ceiling);
        sets.clear();
        for (starts, places) in &self.lists {
            let places = &places[starts[index] as usize..starts[index + 1] as usize];
            seen.extend(places.iter().map(|&place| cells[place as u32 as usize].value()));
        }
        for run in &self.runs {
            let count = usize::try_from(run.counts[index]).ok()?;
            if count == 0 {
                continue;
            }
            let (first, stride) = (run.places[index] as usize, run.strides[index] as usize);
            if let Some(number) = run.ray {
                match rays[number].read(cells, [first, stride, count], self.ceiling, None) {
                    Read::Done => {
                        sets.add(number, &rays[number]);
                        continue;
                    }
                    Read::NotReady => return None,
                    Read::Declined => {}
                }
            }
            *effort += count;
            seen.extend((0..count).map(|step| cells[first.wrapping_add(step.wrapping_mul(stride))].value()));
        }
        (!seen.has_gap()).then(|| sets.next_missing(0, rays, seen)).filter(|&value| value < C::LIMIT)
    }
}
