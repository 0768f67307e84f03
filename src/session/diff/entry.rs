//! What `kalmar diff` has to say of one game.

use serde_json::json;

use crate::diagnostic::{Result, printable};
use crate::eval::Report;
use crate::render::colour::Paint;
use crate::render::diff::tag;
use crate::render::sheet::{Cell, Sheet};
use crate::render::words::{COLUMNS, clipped, flowed, paragraph};
use crate::report::diff::Diff;
use crate::solve::{Solver, Tables};
use crate::value::Value;

pub struct Entry {
    pub name: String,
    pub files: [String; 2],
    pub change: Change,
}

pub enum Change {
    Added,
    Removed,
    Kept {
        /// Unless they are alike.
        heads: Option<[String; 2]>,
        /// Whether more has changed in them than the names of parameters.
        is_changed: bool,
        /// `None` if that keeps the two from being compared.
        diff: Option<Box<Diff>>,
    },
}

impl Entry {
    pub fn differs(&self) -> bool {
        self.status() != "same"
    }

    fn status(&self) -> &'static str {
        match self.change {
            Change::Added => "added",
            Change::Removed => "removed",
            Change::Kept { is_changed: true, .. } => "signature",
            _ if self.diff().is_some_and(Diff::found_any) => "differs",
            _ => "same",
        }
    }

    fn diff(&self) -> Option<&Diff> {
        if let Change::Kept { diff, .. } = &self.change { diff.as_deref() } else { None }
    }
}

impl Report<Tables> for Entry {
    fn kind(&self) -> &'static str {
        "diff"
    }

    fn fields(&self) -> &'static [&'static str] {
        self.diff().map_or(&["same"], Diff::fields)
    }

    fn field(&self, name: &str, solver: &mut Solver) -> Result<Value> {
        self.diff().map_or(Ok(Value::False), |diff| diff.field(name, solver))
    }

    fn is_left_out(&self, name: &str, solver: &mut Solver) -> Result<bool> {
        self.diff().map_or(Ok(false), |diff| diff.is_left_out(name, solver))
    }

    fn text(&self, solver: &mut Solver) -> Result<String> {
        let paint = Paint(solver.io.colour);
        let lead = format!("{}: ", clipped(&self.name, COLUMNS / 2));
        let opening = |words: &str| paint.bold(&paragraph(&printable(&format!("{lead}{words}"))));
        let (heads, is_changed, diff) = match &self.change {
            Change::Added => return Ok(opening(&format!("Added: only {} has it.", self.files[1]))),
            Change::Removed => return Ok(opening(&format!("Removed: only {} has it.", self.files[0]))),
            Change::Kept { heads, is_changed, diff } => (heads, *is_changed, diff),
        };
        let mut parts = vec![];
        if let Some(heads) = heads {
            let words = match (is_changed, diff) {
                (false, _) => "Its parameters have other names.",
                (true, Some(_)) => "The signature has changed.",
                (true, None) => "The signature has changed, and the moves were not compared.",
            };
            let head = |side: usize| {
                flowed(&format!("  {}  ", tag(side, paint)), clipped(&heads[side], 300).split(' '))
            };
            parts.push([opening(words), head(0), head(1)].join("\n"));
        }
        if let Some(diff) = diff {
            parts.insert(usize::from(is_changed), diff.words(solver, &lead)?);
        }
        Ok(parts.join("\n\n"))
    }

    fn details(&self, solver: &mut Solver) -> Result<Vec<(&'static str, serde_json::Value)>> {
        let mut details = vec![("game", json!(self.name)), ("status", json!(self.status()))];
        if let Change::Kept { heads: Some(heads), .. } = &self.change {
            details.push(("signatures", json!(heads)));
        }
        details.extend(self.diff().map_or(Ok(vec![]), |diff| diff.details(solver))?);
        Ok(details)
    }

    fn formats(&self) -> &'static [&'static str] {
        &["csv"]
    }

    fn file(&self, _: &str, solver: &mut Solver) -> Result<Vec<u8>> {
        let mut sheet =
            self.diff().map_or(Ok(Sheet { columns: vec![], rows: vec![] }), |diff| diff.sheet(solver))?;
        if sheet.rows.is_empty() {
            sheet.rows.push(vec![Cell::from(""); sheet.columns.len()]);
        }
        sheet.columns.splice(..0, ["game", "status"].map(Cell::from));
        for row in &mut sheet.rows {
            row.splice(..0, [&*self.name, self.status()].map(Cell::from));
        }
        Ok(sheet.csv().into_bytes())
    }
}
