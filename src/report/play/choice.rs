//! The player's choice of a move: from a list, or in a compound component by component.

use super::dialogue::{Dialogue, HELP};
use super::typed::{Operand, names};
use crate::diagnostic::{Result, printable};
use crate::eval::Movers;
use crate::ir::Name;
use crate::limits::with_stack;
use crate::render::colour::Paint;
use crate::render::document::Block;
use crate::render::styled::Flow;
use crate::render::words::padded;
use crate::report::change::{changed_part, rule};
use crate::report::movers::is_stuck;
use crate::report::naming::{TypedName, is_plain, name, outer_parts};
use crate::report::pictures::{caption, of_several};
use crate::report::shorthand::Shorthand;
use crate::solve::{Solving, Sought};
use crate::theory::{Compound, Player};
use crate::value::Value;

/// How many lines of a list are shown at a time.
const PAGE: usize = 12;
/// A page of pictures has at most so many lines, and at least so many items.
const PICTURE_LINES: usize = 30;
const FEWEST_PICTURES: usize = 4;
/// A position's options are listed up to this many.
const MOST_OPTIONS: usize = 100_000;

pub enum Decision {
    Move(Value),
    /// The opponent opens.
    Pass,
    Undo,
    /// The move that was begun is dropped.
    Back,
    Quit,
}

/// An option or a component in a list.
struct Item {
    position: Value,
    /// Those of the move, if the list names it.
    variables: Vec<(Name, Value)>,
    /// The piece that an option is one of.
    from: Option<Value>,
}

/// What was typed at a list.
enum Reply {
    Numbers(Vec<usize>),
    Text(String),
    Leave(Decision),
}

impl Dialogue<'_> {
    /// The position must have a move.
    pub(super) fn choose(&mut self, position: Value) -> Result<Decision> {
        match position {
            Value::Compound(pieces) => with_stack(|| self.choose_in(position, pieces.kind())),
            _ => self.choose_option(position),
        }
    }

    fn choose_option(&mut self, position: Value) -> Result<Decision> {
        let (mut moves, you) = (indexmap::IndexMap::new(), self.you());
        self.game.solving.each_tried_by(position, Movers::Only(you), None, |tried| {
            if let Ok(option) = tried.target {
                moves.entry(option).or_insert(tried);
            }
            moves.len() < MOST_OPTIONS
        })?;
        let is_named = !moves.values().all(|made| is_plain(&self.game.solving.heap, position, made));
        let from = Some(position);
        let options: Vec<_> = moves
            .into_iter()
            .map(|(position, made)| Item {
                position,
                variables: if is_named { made.variables } else { vec![] },
                from,
            })
            .collect();
        let is_whole = position == self.game.present();
        if !is_whole {
            let spelled = self.spelled(position).text;
            self.say(&format!("In {spelled}:"))?;
        }
        let mut listed = self.list(&options, 0)?;
        loop {
            match self.ask("move", &options, &mut listed, is_whole)? {
                Reply::Leave(answer) => return Ok(answer),
                Reply::Numbers(numbers) if numbers.len() == 1 => {
                    return Ok(Decision::Move(options[numbers[0]].position));
                }
                Reply::Numbers(_) => self.say("Choose one move.")?,
                Reply::Text(text) => {
                    if let Some(option) = self.typed(position, &text)? {
                        return Ok(Decision::Move(option));
                    }
                }
            }
        }
    }

    fn choose_in(&mut self, position: Value, kind: Compound) -> Result<Decision> {
        let (mut pieces, mut live) = (self.game.solving.heap.summands(position)?, vec![]);
        let you = self.you();
        for (place, &piece) in pieces.iter().enumerate() {
            let is_rest = position.is_counted() && piece.is_sum();
            live.extend((!is_rest && !is_stuck(&mut self.game.solving, piece, you)?).then_some(place));
        }
        let is_free = !matches!(kind, Compound::Conjunctive | Compound::Continued);
        let takes_one = kind.moves_in_one();
        if live.len() > 1 && kind != Compound::Disjunctive {
            self.say(&format!("Here {}.", rule(kind)))?;
        }
        let mut chosen: Vec<_> = (0..live.len()).collect();
        if live.len() > 1 && is_free {
            let components: Vec<_> = live
                .iter()
                .map(|&place| Item { position: pieces[place], variables: vec![], from: None })
                .collect();
            let (mut listed, prompt) =
                (self.list(&components, 0)?, if takes_one { "component" } else { "components" });
            chosen = loop {
                match self.ask(prompt, &components, &mut listed, position == self.game.present())? {
                    Reply::Leave(answer) => return Ok(answer),
                    Reply::Numbers(numbers) if numbers.len() == 1 || !takes_one => break numbers,
                    Reply::Numbers(_) => self.say("Choose one component.")?,
                    Reply::Text(text) => {
                        if let Some(option) = self.typed(position, &text)? {
                            return Ok(Decision::Move(option));
                        }
                    }
                }
            };
        }
        for (index, place) in chosen.into_iter().map(|number| live[number]).enumerate() {
            pieces[place] = match self.choose(pieces[place])? {
                Decision::Move(option) => option,
                // The player has chosen nothing yet, so `undo` means the last move.
                Decision::Back
                    if index == 0 && (live.len() == 1 || !is_free) && position == self.game.present() =>
                {
                    return Ok(Decision::Undo);
                }
                other => return Ok(other),
            };
        }
        let option = self.game.solving.heap.compound(kind, &pieces)?;
        self.game.solving.heap.keep(option).map(Decision::Move)
    }

    /// Serves the commands that leave the choice open.
    fn ask(&mut self, prompt: &str, items: &[Item], listed: &mut usize, is_whole: bool) -> Result<Reply> {
        loop {
            let line = self
                .game
                .solving
                .desk
                .io
                .borrow_mut()
                .ask
                .as_mut()
                .and_then(|ask| ask(&format!("{prompt}> ")));
            // The player's thinking is no part of the time limit.
            self.game.solving.limits.start();
            let Some(line) = line else { return Ok(Reply::Leave(Decision::Quit)) };
            let numbers: Option<Vec<usize>> = line.split_whitespace().map(|word| word.parse().ok()).collect();
            match (line.trim().trim_start_matches(':').to_lowercase().as_str(), numbers) {
                ("quit" | "q" | "exit", _) => return Ok(Reply::Leave(Decision::Quit)),
                ("undo" | "u", _) => {
                    return Ok(Reply::Leave(if is_whole { Decision::Undo } else { Decision::Back }));
                }
                ("pass", _) if self.game.turns.is_empty() => return Ok(Reply::Leave(Decision::Pass)),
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

    /// Shows a page of the items, and says where the next starts.
    fn list(&mut self, items: &[Item], start: usize) -> Result<usize> {
        let page = &items[start..items.len().min(start + 5 * PAGE)];
        let (block, count) = self.pictures(page, start)?.unwrap_or_else(|| self.columns(page, start));
        let (rest, least) =
            (items.len() - start - count, if items.len() == MOST_OPTIONS { "at least " } else { "" });
        let more = (rest > 0).then(|| Block::line(format!("  and {least}{rest} more: type `more`")));
        self.show([block].into_iter().chain(more).collect())?;
        Ok(start + count)
    }

    /// The first of the items as pictures, and how many, unless too few of them fit.
    fn pictures(&mut self, page: &[Item], start: usize) -> Result<Option<(Block, usize)>> {
        let (solving, from) = (&mut self.game.solving, page[0].from);
        let own = solving.heap.parts(from.unwrap_or(page[0].position)).map(|(own, _)| own);
        let captioned = |(number, item): (usize, &Item)| {
            let caption = caption(solving, &name(solving, &item.variables), item.position, own);
            (format!("{number}  {caption}"), item.position)
        };
        let items: Vec<_> = (start + 1..).zip(page).map(captioned).collect();
        let gallery = of_several(solving, from, items, PICTURE_LINES)?;
        Ok(gallery.filter(|&(_, count)| count >= page.len().min(FEWEST_PICTURES)))
    }

    /// The first of the items as source in columns, and how many.
    fn columns(&mut self, page: &[Item], start: usize) -> (Block, usize) {
        let spell = |item: &Item| {
            let name = name(&self.game.solving, &item.variables);
            let colon = if name.is_empty() { "" } else { ": " };
            format!("{name}{colon}{}", printable(&self.spelled(item.position).text))
        };
        let entries: Vec<_> = page.iter().map(spell).collect();
        let digits = (start + page.len()).to_string().len() + 2;
        let width = digits + 4 + entries.iter().map(|entry| entry.chars().count()).max().unwrap_or(0);
        let paint = Paint { colour: false, columns: self.game.solving.reports.columns() };
        let across = (paint.columns / width).max(1);
        let count = entries.len().min(across * PAGE);
        let entry = |index: usize| {
            Flow::prose(format!("{:digits$}  ", start + index + 1), &entries[index]).painted(paint)
        };
        let line = |first: usize| {
            (first..count.min(first + across)).map(|index| padded(&entry(index), width)).collect::<String>()
        };
        let lines: Vec<_> =
            (0..count).step_by(across).map(|first| line(first).trim_end().to_owned()).collect();
        (Block::Verbatim(lines.join("\n").into()), count)
    }

    /// The one option that the text names: the move's name, the position left, or `piece -> what it becomes`.
    fn typed(&mut self, position: Value, text: &str) -> Result<Option<Value>> {
        let text = text.replace('→', "->");
        // A move is shown as its name, a colon and the positions, which then decide.
        let text = match outer_parts(&text, ':')[..] {
            [name, rest] if !name.contains("->") && name.contains('=') => {
                if rest.trim().is_empty() {
                    name
                } else {
                    rest.trim()
                }
            }
            _ => &text,
        };
        let (mut found, you) = (vec![], self.you());
        let search = |solving: &mut Solving| {
            found = by_name(solving, text, position, you)?;
            if found.is_empty() {
                solving.each_option_of(position, Movers::Only(you), |solving, option| {
                    let option = solving.heap.keep(option)?;
                    if is_named(solving, text, position, option)? && !found.contains(&option) {
                        found.push(option);
                    }
                    Ok(found.len() < 2)
                })?;
            }
            Ok(Some(()))
        };
        let is_searched = self.game.solving.within_share(4, search)?.known().is_some();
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

/// The options of the moves that have the typed variables, and the fewest others.
fn by_name(solving: &mut Solving, text: &str, position: Value, player: Player) -> Result<Vec<Value>> {
    let (Some(typed), None) = (TypedName::read(text), solving.moving_in_several(position)?) else {
        return Ok(vec![]);
    };
    let mut fits = vec![];
    let steps = match solving.heap.is_partizan(position) {
        true => solving.steps_of(position, player)?,
        false => solving.steps(position, Sought::Distinct)?,
    };
    for step in steps {
        solving.limits.tick(16)?;
        fits.extend(typed.fit(solving, &step.variables).map(|others| (others, step.option)));
    }
    let fewest = fits.iter().map(|&(others, _)| others).min();
    let closest = fits.into_iter().filter(|&(others, _)| Some(others) == fewest).map(|(_, option)| option);
    Ok(Vec::from_iter(closest.collect::<indexmap::IndexSet<_>>()))
}

fn is_named(solving: &mut Solving, text: &str, position: Value, option: Value) -> Result<bool> {
    solving.limits.tick(16)?;
    let is = |solving: &mut Solving, typed, position| {
        let fits = |solving: &mut Solving| Operand::all(solving, position).map(|terms| names(typed, terms));
        // A rule argument that is shown by its name may be typed in full.
        Result::Ok(
            fits(solving)? || !solving.shorthand.is_empty() && Shorthand::default().apply(solving, fits)?,
        )
    };
    let Some((from, to)) = text.split_once("->") else {
        return Ok(is(solving, text, option)? || text.trim() == "empty" && option == Value::EMPTY);
    };
    let [old, new] = changed_part(solving, position, option)?;
    Ok(is(solving, from, old)? && is(solving, to, new)?
        || is(solving, to, option)? && is(solving, from, position)?)
}
