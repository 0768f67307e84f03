//! The player's choice of a move: from a list, or in a compound component by component.

use super::typed::names;
use super::{HELP, Match, rule};
use crate::diagnostic::Result;
use crate::limits::with_stack;
use crate::render::words::{COLUMNS, flowed, padded};
use crate::solve::Solver;
use crate::theory::Compound;
use crate::value::Value;

/// How many lines of a list are shown at a time.
const PAGE: usize = 12;
/// A position's options are listed up to this many.
const MOST_OPTIONS: usize = 100_000;

pub enum Answer {
    Move(Value),
    /// The opponent opens.
    Pass,
    Undo,
    /// The move that was begun is dropped.
    Back,
    Quit,
}

/// What was typed at a list.
enum Reply {
    Numbers(Vec<usize>),
    Text(String),
    Leave(Answer),
}

impl Match<'_> {
    /// The position must have a move.
    pub(super) fn choose(&mut self, position: Value) -> Result<Answer> {
        match position {
            Value::Compound(pieces) => with_stack(|| self.choose_in(position, pieces.kind())),
            _ => self.choose_option(position),
        }
    }

    fn choose_option(&mut self, position: Value) -> Result<Answer> {
        let mut options = indexmap::IndexSet::new();
        self.solver.each_option(position, |solver, option| {
            options.insert(solver.heap.keep(option)?);
            Ok(options.len() < MOST_OPTIONS)
        })?;
        let options = Vec::from_iter(options);
        let is_whole = position == self.position();
        if !is_whole {
            let spelled = self.spelled(position);
            self.say(&format!("In {spelled}:"))?;
        }
        let mut listed = self.list(&options, 0)?;
        loop {
            match self.ask("move", &options, &mut listed, is_whole)? {
                Reply::Leave(answer) => return Ok(answer),
                Reply::Numbers(numbers) if numbers.len() == 1 => {
                    return Ok(Answer::Move(options[numbers[0]]));
                }
                Reply::Numbers(_) => self.say("Choose one move.")?,
                Reply::Text(text) => {
                    if let Some(option) = self.typed(position, &text)? {
                        return Ok(Answer::Move(option));
                    }
                }
            }
        }
    }

    fn choose_in(&mut self, position: Value, kind: Compound) -> Result<Answer> {
        let (mut pieces, mut live) = (self.solver.heap.pieces(position), vec![]);
        for (place, &piece) in pieces.iter().enumerate() {
            live.extend((!self.solver.has_ended(piece)?).then_some(place));
        }
        let is_free = !matches!(kind, Compound::Conjunctive | Compound::Continued);
        let takes_one = matches!(kind, Compound::Disjunctive | Compound::Diminished);
        if live.len() > 1 && kind != Compound::Disjunctive {
            self.say(&format!("Here {}.", rule(kind)))?;
        }
        let mut chosen: Vec<_> = (0..live.len()).collect();
        if live.len() > 1 && is_free {
            let components: Vec<_> = live.iter().map(|&place| pieces[place]).collect();
            let (mut listed, prompt) =
                (self.list(&components, 0)?, if takes_one { "component" } else { "components" });
            chosen = loop {
                match self.ask(prompt, &components, &mut listed, position == self.position())? {
                    Reply::Leave(answer) => return Ok(answer),
                    Reply::Numbers(numbers) if numbers.len() == 1 || !takes_one => break numbers,
                    Reply::Numbers(_) => self.say("Choose one component.")?,
                    Reply::Text(text) => {
                        if let Some(option) = self.typed(position, &text)? {
                            return Ok(Answer::Move(option));
                        }
                    }
                }
            };
        }
        for (index, place) in chosen.into_iter().map(|number| live[number]).enumerate() {
            pieces[place] = match self.choose(pieces[place])? {
                Answer::Move(option) => option,
                // The player has chosen nothing yet, so `undo` means the last move.
                Answer::Back
                    if index == 0 && (live.len() == 1 || !is_free) && position == self.position() =>
                {
                    return Ok(Answer::Undo);
                }
                other => return Ok(other),
            };
        }
        let option = self.solver.heap.compound(kind, &pieces)?;
        self.solver.heap.keep(option).map(Answer::Move)
    }

    /// Serves the commands that leave the choice open.
    fn ask(&mut self, prompt: &str, items: &[Value], listed: &mut usize, is_whole: bool) -> Result<Reply> {
        loop {
            let line = self.solver.io.ask.as_mut().and_then(|ask| ask(&format!("{prompt}> ")));
            // The player's thinking is no part of the time limit.
            self.solver.limits.start();
            let Some(line) = line else { return Ok(Reply::Leave(Answer::Quit)) };
            let numbers: Option<Vec<usize>> = line.split_whitespace().map(|word| word.parse().ok()).collect();
            match (line.trim().trim_start_matches(':').to_lowercase().as_str(), numbers) {
                ("quit" | "q" | "exit", _) => return Ok(Reply::Leave(Answer::Quit)),
                ("undo" | "u", _) => {
                    return Ok(Reply::Leave(if is_whole { Answer::Undo } else { Answer::Back }));
                }
                ("pass", _) if self.turns.is_empty() => return Ok(Reply::Leave(Answer::Pass)),
                ("pass", _) => self.say("You may pass only to let me open.")?,
                ("hint" | "h", _) => self.hint()?,
                ("more" | "m", _) => *listed = self.list(items, *listed % items.len())?,
                ("help" | "?" | "", _) => self.say(HELP)?,
                ("all", _) if prompt == "components" => {
                    return Ok(Reply::Numbers((0..items.len()).collect()));
                }
                (_, Some(numbers)) if numbers.iter().all(|number| (1..=items.len()).contains(number)) => {
                    let numbers: indexmap::IndexSet<_> =
                        numbers.into_iter().map(|number| number - 1).collect();
                    return Ok(Reply::Numbers(numbers.into_iter().collect()));
                }
                (_, Some(_)) => self.say(&format!("The list is numbered from 1 to {}.", items.len()))?,
                _ => return Ok(Reply::Text(line)),
            }
        }
    }

    /// Shows a page of the items in columns, and says where the next starts.
    fn list(&mut self, items: &[Value], start: usize) -> Result<usize> {
        let page = &items[start..items.len().min(start + 5 * PAGE)];
        let entries: Vec<_> = page.iter().map(|&item| self.spelled(item)).collect();
        let digits = (start + page.len()).to_string().len() + 2;
        let width = digits + 4 + entries.iter().map(|entry| entry.chars().count()).max().unwrap_or(0);
        let across = (COLUMNS / width).max(1);
        let count = entries.len().min(across * PAGE);
        let entry =
            |index: usize| flowed(&format!("{:digits$}  ", start + index + 1), entries[index].split(' '));
        let line = |first: usize| {
            (first..count.min(first + across)).map(|index| padded(&entry(index), width)).collect::<String>()
        };
        let mut lines: Vec<_> =
            (0..count).step_by(across).map(|first| line(first).trim_end().to_owned()).collect();
        let (rest, least) =
            (items.len() - start - count, if items.len() == MOST_OPTIONS { "at least " } else { "" });
        lines.extend((rest > 0).then(|| format!("  and {least}{rest} more: type `more`")));
        self.show(lines.join("\n"))?;
        Ok(start + count)
    }

    /// The one option that the text names: the position left, or in a compound `piece -> what it becomes`.
    fn typed(&mut self, position: Value, text: &str) -> Result<Option<Value>> {
        let text = text.replace('→', "->");
        let mut found = vec![];
        let search = |solver: &mut Solver| {
            solver.each_option(position, |solver, option| {
                let option = solver.heap.keep(option)?;
                if is_named(solver, &text, position, option)? && !found.contains(&option) {
                    found.push(option);
                }
                Ok(found.len() < 2)
            })?;
            Ok(Some(()))
        };
        let is_searched = self.solver.within_share(4, search)?.known().is_some();
        match found[..] {
            [only] => return Ok(Some(only)),
            [] if is_searched => {
                self.say("That is no move from here. Type `help` for the ways to give one.")?
            }
            [] => self.say("There are too many moves to find that one; choose by number.")?,
            _ => self.say("That fits more than one move; type it in full, or choose by number.")?,
        }
        Ok(None)
    }
}

fn is_named(solver: &mut Solver, text: &str, position: Value, option: Value) -> Result<bool> {
    solver.limits.tick(16)?;
    let source = if option == Value::EMPTY { "0".to_owned() } else { solver.source(option)? };
    let Some((from, to)) = text.split_once("->") else {
        return Ok(names(text, &source) || text.trim() == "empty" && option == Value::EMPTY);
    };
    let change = crate::report::summary::change(solver, position, option)?;
    let (old, new) = change.split_once(" → ").unwrap_or_default();
    Ok(names(from, old) && names(to, new) || names(to, &source) && names(from, &solver.source(position)?))
}
