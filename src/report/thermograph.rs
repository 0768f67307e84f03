//! `thermograph`.

use super::appraisal::{BRIEF, compact, kept_number, kept_value};
use super::desk::{Report, Reporting};
use crate::answer::{FileFormat::*, Profile};
use crate::diagnostic::Result;
use crate::ir::ReportKind;
use crate::limits::Limits;
use crate::render::document::{Artwork, Block};
use crate::render::sheet::{Cell, Sheet};
use crate::render::thermograph::{AXIS, Reading, Thermograph};
use crate::solve::Solving;
use crate::theory::exact::{Rational, Whole};
use crate::theory::{Player, partizan};
use crate::value::Value;

struct Cooled {
    value: Value,
    mean: Value,
    temperature: Value,
    /// Each corner is a temperature and a value.
    walls: [Vec<[Rational; 2]>; 2],
}

pub fn thermograph(solving: &mut Solving, given: Value) -> Result<impl Report + use<>> {
    let short = solving.lend(|ev, oracle| ev.short_of(oracle, "`thermograph`", given))?;
    let ev = &mut **solving;
    let partizan::Thermograph { walls, mean, temperature } =
        ev.heap.shorts.thermograph(short, &mut ev.limits)?;
    let (mean, temperature) = (kept_number(solving, &mean)?, kept_number(solving, &temperature)?);
    let walls = walls.map(|wall| wall.into_iter().map(Into::into).collect());
    Ok(Cooled { value: kept_value(solving, short)?, mean, temperature, walls })
}

impl Report for Cooled {
    fn profile(&self) -> Profile {
        let formats = &[Svg, Png, Tikz, Csv, Tsv, Markdown, Tex];
        Profile { kind: "thermograph", fields: ReportKind::Thermograph.fields(), formats }
    }

    fn field(&self, name: &str, solving: &mut Solving) -> Result<Option<Value>> {
        if name != "walls" {
            return Ok(Some(if name == "mean" { self.mean } else { self.temperature }));
        }
        let mut walls = vec![];
        for wall in &self.walls {
            let corner = |[t, x]: &[Rational; 2]| {
                let pair = [kept_number(solving, t)?, kept_number(solving, x)?];
                solving.heap.list(&pair)
            };
            let corners = wall.iter().map(corner).collect::<Result<Vec<_>>>()?;
            walls.push(solving.heap.list(&corners)?);
        }
        solving.heap.list(&walls).map(Some)
    }

    fn body(&self, solving: &mut Reporting) -> Result<Vec<Block>> {
        let [left, right] = &self.walls;
        let (stops, heights) = ([&left[0][1], &right[0][1]], [&left[0][0], &left[left.len() - 1][0]]);
        let mut walls = [vec![], vec![]];
        for (wall, corners) in walls.iter_mut().zip(&self.walls) {
            for [t, x] in corners {
                let limits = &mut solving.limits;
                wall.push([reading(x, stops, AXIS / 2, limits)?, reading(t, heights, 0, limits)?]);
            }
        }
        let title = format!("Thermograph of {}", compact(solving, self.value, BRIEF));
        let caption =
            format!("mean {}, temperature {}", solving.brief(self.mean), solving.brief(self.temperature));
        Ok(vec![Block::picture(Artwork::Thermograph(Thermograph { title, walls, caption }))])
    }

    fn appendix(&self, solving: &mut Reporting) -> Result<Option<Block>> {
        let mut rows = vec![];
        for (player, wall) in Player::BOTH.into_iter().zip(&self.walls) {
            for [t, x] in wall {
                let [t, x] = [kept_number(solving, t)?, kept_number(solving, x)?];
                rows.push(vec![player.name().into(), solving.cell(t)?, solving.cell(x)?]);
            }
        }
        Ok(Some(Block::Table(Sheet { columns: ["wall", "t", "x"].map(Cell::from).into(), rows })))
    }
}

/// Where a number lies between the ends of an axis. If those are equal, it has the place `alone`.
fn reading(
    number: &Rational,
    [from, to]: [&Rational; 2],
    alone: u32,
    limits: &mut Limits,
) -> Result<Reading> {
    let (part, span) = (number.plus(&-from.clone(), limits)?, to.plus(&-from.clone(), limits)?);
    let place = match span.inverse() {
        Some(unit) => {
            let share = part.times(&unit, limits)?.times(&Whole::from(AXIS).into(), limits)?;
            share.floor(limits)?.try_into().unwrap_or(alone)
        }
        None => alone,
    };
    Ok(Reading { place, number: number.to_string() })
}
