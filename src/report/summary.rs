//! A bare position: its outcome, values and a best move.

use super::appraisal::{Appraisal, Appraiser, compact};
use super::change::Change;
use super::desk::{Report, Reporting};
use super::detail::{Detail, Members};
use super::infinity;
use super::pictures::{has_picture, of_position};
use super::shorthand::Shorthand;
use crate::answer::Profile;
use crate::diagnostic::Result;
use crate::render::document::Block;
use crate::render::styled::Flow;
use crate::solve::{Figure, Solving, Summary};
use crate::theory::partizan::Winner;
use crate::theory::values::Outcome;
use crate::theory::{Play, Player};
use crate::value::Value;

/// The letters of a value in a summary.
const LONGEST_VALUE: usize = 400;

struct Summarised {
    position: Value,
    summary: Summary,
}

/// That of a partizan position.
struct Appraised {
    position: Value,
    appraisal: Appraisal,
    /// Left's and Right's.
    moves: [Figure<Value>; 2],
    /// Without the value, a move is just one that wins.
    are_best: [bool; 2],
}

pub fn summary(solving: &mut Solving, position: Value) -> Result<Box<dyn Report>> {
    solving.either(
        position,
        |solving| {
            Ok(Box::new(Summarised { position, summary: solving.summary(position)? }) as Box<dyn Report>)
        },
        |solving| Ok(Box::new(Appraised::new(solving, position)?)),
    )
}

impl Report for Summarised {
    fn profile(&self) -> Profile {
        Profile { kind: "position", fields: &["position", "outcome", "grundy", "ks", "best"], formats: &[] }
    }

    fn member(&self, name: &str, _: &mut Solving) -> Result<Detail> {
        let Summary { outcome, grundy, ks, best, .. } = self.summary;
        Ok(match name {
            "position" => self.position.into(),
            "outcome" => outcome.known().map(Outcome::letter).into(),
            "grundy" => grundy.known().into(),
            "ks" => ks.known().map(Value::from).into(),
            _ => best.known().map(Detail::Option).into(),
        })
    }

    fn details(&self, solving: &mut Solving) -> Result<Members> {
        if self.summary.grundy != Figure::Known(Value::Inf) {
            return Ok(vec![]);
        }
        Ok(vec![("exits", infinity::detail(solving, self.summary.exits.as_ref())?)])
    }

    fn body(&self, solving: &mut Reporting) -> Result<Vec<Block>> {
        let shorthand = Shorthand::of(solving, [self.position])?;
        shorthand.apply(solving, |solving| self.lines(solving, &shorthand))
    }
}

impl Summarised {
    fn lines(&self, solving: &mut Solving, shorthand: &Shorthand) -> Result<Vec<Block>> {
        let Summary { outcome, grundy, ks, best, is_best, ref exits, ref cycle } = self.summary;
        let mut page = Page::new(solving, self.position, shorthand, 8)?;
        let spelled = match grundy.known() {
            Some(Value::Inf) => {
                let remark = match exits {
                    Some(exits) if exits.is_empty() => "with no exit",
                    Some(_) => "with these exits",
                    None => "and its exits take long",
                };
                Some(format!("{}: inf, {remark}", infinity::text(exits.as_ref())))
            }
            number => number.map(|value| solving.source(value)).transpose()?,
        };
        page.line("outcome", "outcome", "", outcome.map(verdict));
        page.line("Grundy", "grundy", "", grundy.map(|_| spelled.unwrap_or_default()));
        page.line("KS", "ks", "", ks.map(|value| solving.brief(value.into())));
        if solving.is_tree(self.position)
            && let Some(form) = solving.within_budget(|own| own.form_in_short(self.position))?.known()
        {
            page.body.push(Block::prose(page.lead("misère"), &form));
        }
        let mut picture = None;
        let choice = if outcome == Figure::Known(Outcome::Bad) && !is_best { "winning" } else { "best" };
        match best {
            Figure::Known(option) => {
                let change = Change::new(solving, self.position, option)?;
                page.body.extend(change.after(&page.lead(choice)));
                picture = change.picture(solving)?;
            }
            other => page.line(choice, choice, "the game has ended", other.map(|_| String::new())),
        }
        if let Some(cycle) = cycle {
            page.body.push(Block::words(page.lead("cycle"), cycle.words(solving)));
        }
        page.finish(solving, Vec::from_iter(picture))
    }
}

impl Appraised {
    fn new(solving: &mut Solving, position: Value) -> Result<Self> {
        let appraisal = Appraiser::default().appraise(solving, position, Play::Normal)?;
        let (mut moves, mut are_best) = ([Figure::LeftOut; 2], [true; 2]);
        for player in Player::BOTH {
            let own = &mut moves[player as usize];
            if appraisal.value.is_some() {
                *own = solving.within_budget(|solving| solving.best_of(position, player))?;
            }
            if *own == Figure::LeftOut && appraisal.winner.is_some_and(|winner| winner.wins_first(player)) {
                *own = solving.within_budget(|solving| some_win(solving, position, player))?;
                are_best[player as usize] = false;
            }
            if let Figure::Known(option) = own {
                *option = solving.heap.keep(*option)?;
            }
        }
        Ok(Self { position, appraisal, moves, are_best })
    }

    fn lines(&self, solving: &mut Solving, shorthand: &Shorthand) -> Result<Vec<Block>> {
        let Appraisal { winner, value, mean, temperature } = self.appraisal;
        let mut page = Page::new(solving, self.position, shorthand, 12)?;
        let [value, mean, temperature] =
            [value, mean, temperature].map(|own| own.map(|own| compact(solving, own, LONGEST_VALUE)));
        let figures = [winner.map(partizan_verdict), value, mean, temperature];
        for (name, figure) in Appraisal::FIGURES.into_iter().zip(figures) {
            page.line(name, name, "", figure.map_or(Figure::LeftOut, Figure::Known));
        }
        let mut pictures = vec![];
        for player in Player::BOTH {
            let call = if self.are_best[player as usize] { "best" } else { "winning" };
            let name = if call == "best" {
                format!("{}'s best", player.title())
            } else {
                format!("{} wins", player.title())
            };
            match self.moves[player as usize] {
                Figure::Known(option) => {
                    let change = Change::by(solving, self.position, option, &[player])?;
                    page.body.extend(change.after(&page.lead(&name)));
                    if let Some(picture) = change.picture(solving)? {
                        pictures.extend((!pictures.is_empty()).then_some(Block::Gap));
                        pictures.extend([Block::line(format!("{}'s move", player.title())), picture]);
                    }
                }
                Figure::Absent => {
                    page.line(&name, call, &format!("{} has no move", player.title()), Figure::Absent)
                }
                Figure::LeftOut => page.left_out(&name, call, &format!(", {}", player.name())),
            }
        }
        page.finish(solving, pictures)
    }
}

fn some_win(solving: &mut Solving, position: Value, player: Player) -> Result<Option<Value>> {
    let options = solving.options_of(position, player)?;
    solving.first_win(&options, player, Play::Normal)
}

impl Report for Appraised {
    fn profile(&self) -> Profile {
        let fields = &["position", "outcome", "value", "mean", "temperature", "best_left", "best_right"];
        Profile { kind: "position", fields, formats: &[] }
    }

    fn member(&self, name: &str, _: &mut Solving) -> Result<Detail> {
        Ok(match name {
            "position" => self.position.into(),
            "outcome" => self.appraisal.outcome(),
            "value" => self.appraisal.value.into(),
            "mean" => self.appraisal.mean.into(),
            "temperature" => self.appraisal.temperature.into(),
            _ => self.moves[usize::from(name == "best_right")].known().map(Detail::Option).into(),
        })
    }

    fn body(&self, solving: &mut Reporting) -> Result<Vec<Block>> {
        let shorthand = Shorthand::of(solving, [self.position])?;
        shorthand.apply(solving, |solving| self.lines(solving, &shorthand))
    }
}

/// A summary as it is written: the position, a line for each figure, and then pictures.
struct Page {
    position: Value,
    /// The words that stand for the position in a call.
    argument: Vec<String>,
    /// That of the figures' names.
    width: usize,
    body: Vec<Block>,
}

impl Page {
    fn new(solving: &mut Solving, position: Value, shorthand: &Shorthand, width: usize) -> Result<Self> {
        let source = solving.print(|out| out.value(position))?;
        let is_short = source.text.len() <= 200 && !source.is_old && shorthand.is_empty();
        let mut body = vec![Block::Heading(Flow::new("", source.words()))];
        body.extend(shorthand.legend(solving, usize::MAX)?);
        Ok(Self { position, argument: if is_short { source.words() } else { vec!["_".into()] }, width, body })
    }

    fn lead(&self, name: &str) -> String {
        format!("  {name:<0$} ", self.width)
    }

    fn line(&mut self, name: &str, call: &str, absent: &str, figure: Figure<String>) {
        match figure {
            Figure::Known(figure) => self.body.push(Block::prose(self.lead(name), &figure)),
            Figure::Absent => self.body.push(Block::prose(self.lead(name), &format!("none: {absent}"))),
            Figure::LeftOut => self.left_out(name, call, ""),
        }
    }

    /// With the call that has no budget. `more` follows the position in it.
    fn left_out(&mut self, name: &str, call: &str, more: &str) {
        let mut words = self.argument.clone();
        words[0].insert_str(0, &format!("{call}("));
        words.last_mut().into_iter().for_each(|last| *last += &format!("{more})"));
        let words = "left out, as it takes long:".split(' ').map(String::from).chain(words);
        self.body.push(Block::words(self.lead(name), words));
    }

    /// Without pictures of moves, it shows that of the position.
    fn finish(mut self, solving: &mut Solving, mut pictures: Vec<Block>) -> Result<Vec<Block>> {
        if pictures.is_empty() {
            pictures.extend(of_position(solving, self.position)?);
        }
        if !pictures.is_empty() {
            self.body.extend([Block::Gap].into_iter().chain(pictures));
        } else if has_picture(solving, self.position) {
            self.body.push(Block::prose(self.lead("picture"), "left out, as it is large or takes long"));
        }
        Ok(self.body)
    }
}

/// The outcome's letter, and what it means.
pub fn partizan_verdict(winner: Winner) -> String {
    match winner {
        Winner::Left => "L: Left wins, whoever starts".to_owned(),
        Winner::Right => "R: Right wins, whoever starts".to_owned(),
        Winner::Next => verdict(Outcome::Bad),
        Winner::Previous => verdict(Outcome::Good),
    }
}

/// The outcome's letter, and what it means.
pub fn verdict(outcome: Outcome) -> String {
    let meaning = match outcome {
        Outcome::Good => "the player who just moved wins",
        Outcome::Bad => "the player to move wins",
        Outcome::Draw => "a draw, since play goes on for ever",
    };
    format!("{}: {meaning}", outcome.letter())
}
