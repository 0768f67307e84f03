//! What `kalmar diff` has to say of one definition.

use super::heads::Heads;
use crate::answer::{Profile, SHEETS};
use crate::diagnostic::{Result, Span};
use crate::render::diff::tag;
use crate::render::document::Block;
use crate::render::sheet::{Cell, Sheet};
use crate::render::words::{COLUMNS, clipped};
use crate::report::desk::{Report, Reporting};
use crate::report::detail::{Detail, Members};
use crate::report::diff::Diff;
use crate::report::diff::data::FIELDS;
use crate::report::diff::range::Unranged;
use crate::solve::{Engine, Solving};

pub struct Dossier {
    pub name: String,
    pub files: [String; 2],
    pub heads: Option<Heads>,
    pub finding: Finding,
}

pub enum Finding {
    Added,
    Removed,
    /// With all that it reads, so it needs no range.
    Unchanged,
    /// And not compared: for want of a range, or else since its signature has changed.
    Changed(Option<Unranged>),
    Compared(Box<Diff>),
}

impl Dossier {
    pub fn differs(&self) -> bool {
        self.status() != "same"
    }

    fn status(&self) -> &'static str {
        match &self.finding {
            Finding::Added => "added",
            Finding::Removed => "removed",
            _ if self.is_reshaped() => "signature",
            Finding::Changed(_) => "changed",
            Finding::Compared(diff) if diff.found_any() || diff.beyond().is_some() => "differs",
            Finding::Compared(_) | Finding::Unchanged => "same",
        }
    }

    fn is_reshaped(&self) -> bool {
        self.heads.as_ref().is_some_and(|heads| heads.is_changed)
    }

    fn diff(&self) -> Option<&Diff> {
        if let Finding::Compared(diff) = &self.finding { Some(diff) } else { None }
    }

    fn verdict(&self) -> String {
        match &self.finding {
            Finding::Added => format!("Added: only {} has it.", self.files[1]),
            Finding::Removed => format!("Removed: only {} has it.", self.files[0]),
            Finding::Unchanged => "Unchanged, with all that it reads.".to_owned(),
            Finding::Changed(_) => "Changed, or reads what has changed, and not compared.".to_owned(),
            Finding::Compared(diff) => diff.verdict(),
        }
    }
}

impl Report for Dossier {
    fn profile(&self) -> Profile {
        let fields = if self.differs() { &["same", "proved"][..] } else { FIELDS };
        self.diff().map_or(Profile { kind: "diff", fields, formats: &SHEETS }, Diff::profile)
    }

    fn member(&self, name: &str, solving: &mut Solving) -> Result<Detail> {
        match self.diff() {
            Some(diff) => diff.member(name, solving),
            None if name == "same" => Ok((!self.differs()).into()),
            None if name == "proved" => {
                Ok((!self.differs() && solving.solver.engine != Engine::Plain).into())
            }
            None => Ok(Detail::List(vec![])),
        }
    }

    fn body(&self, solving: &mut Reporting) -> Result<Vec<Block>> {
        let lead = format!("{}: ", clipped(&self.name, COLUMNS / 2));
        let opening = |words: &str| Block::heading(&format!("{lead}{words}"));
        let mut parts = vec![match &self.finding {
            Finding::Compared(diff) => diff.words(solving, &lead)?,
            Finding::Changed(Some(Unranged { why, hint })) => {
                vec![opening(&self.verdict()), Block::prose("  why   ", why), Block::prose("  hint  ", hint)]
            }
            _ => vec![opening(&self.verdict())],
        }];
        if let Some(Heads { texts, is_changed }) = &self.heads {
            let words = match is_changed {
                false => "Its parameters have other names.",
                true if texts[0] == texts[1] => {
                    "The signature has changed: a default reads what has changed."
                }
                true => "The signature has changed.",
            };
            let head = |side: usize| Block::prose(tag(side), &clipped(&texts[side], 300));
            parts.insert(usize::from(!is_changed), vec![opening(words), head(0), head(1)]);
        }
        Ok(parts.join(&Block::Gap))
    }

    fn details(&self, solving: &mut Solving) -> Result<Members> {
        let mut details = vec![("game", self.name.clone().into()), ("status", self.status().into())];
        details
            .extend(self.heads.as_ref().map(|heads| ("signatures", heads.texts.iter().cloned().collect())));
        match &self.finding {
            Finding::Compared(diff) => details.extend(diff.details(solving)?),
            _ => details.push(("verdict", self.verdict().into())),
        }
        if let Finding::Changed(Some(Unranged { why, hint })) = &self.finding {
            details.extend([("why", why.clone().into()), ("hint", hint.clone().into())]);
        }
        Ok(details)
    }

    fn causes(&self) -> Vec<Span> {
        self.diff().map_or(vec![], Diff::causes)
    }

    fn appendix(&self, solving: &mut Reporting) -> Result<Option<Block>> {
        let mut sheet =
            self.diff().map_or(Ok(Sheet { columns: vec![], rows: vec![] }), |diff| diff.sheet(solving))?;
        if sheet.rows.is_empty() {
            sheet.rows.push(vec![Cell::from(""); sheet.columns.len()]);
        }
        sheet.columns.splice(..0, ["game", "status"].map(Cell::from));
        for row in &mut sheet.rows {
            row.splice(..0, [&*self.name, self.status()].map(Cell::from));
        }
        Ok(Some(Block::Table(sheet)))
    }
}
