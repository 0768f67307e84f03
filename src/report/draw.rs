//! `draw`: the move graph near a position.

use super::appraisal::{Appraiser, BRIEF, compact};
use super::desk::{Report, Reporting};
use super::detail::{Detail, Members};
use super::infinity;
use super::pictures::strip;
use super::shorthand::{CUT, Shorthand};
use crate::answer::{FileFormat::*, Profile};
use crate::diagnostic::{Cause, Fault, Result, counted};
use crate::render::diagram::Strip;
use crate::render::document::{Artwork, Block};
use crate::render::graph::{MoveGraph, Vertex};
use crate::render::sheet::{Cell, Sheet};
use crate::solve::{Exits, Figure, Measure, Measured, Solving};
use crate::theory::values::Outcome;
use crate::theory::{Play, Player};
use crate::value::{Printer, Value};
use indexmap::IndexSet;

/// A larger graph cannot be read.
const MAX_POSITIONS: usize = 60;
const MAX_MOVES: usize = 250;
const LONG_LABEL: usize = 30;
/// In columns and lines.
const LARGEST_PICTURE: [usize; 2] = [72, 12];
/// The parts of a budget that listing the moves may take: of the start, and of each other position.
const SHARES: [u64; 2] = [1, 32];

struct Drawn {
    positions: IndexSet<Value>,
    /// One for each position, which is still to be spelt.
    nodes: Vec<Vertex>,
    /// In an impartial game: for each position its Grundy value, and the exits of an infinite one.
    grundies: Vec<(Option<Measured>, Option<Exits>)>,
    /// In a partizan game: for each position its value.
    values: Vec<Option<Value>>,
    play: Play,
}

pub fn draw(solving: &mut Solving, start: Value, play: Play) -> Result<impl Report + use<>> {
    let start = solving.position(start).and_then(|start| solving.heap.keep(start))?;
    solving.either(start, |solving| impartial(solving, start, play), |solving| partizan(solving, start, play))
}

fn impartial(solving: &mut Solving, start: Value, play: Play) -> Result<Drawn> {
    let (positions, mut nodes) = nearest(solving, start, |solving, position, share| {
        let Some(all) = solving.within_share(share, |solving| solving.options(position).map(Some))?.known()
        else {
            return Ok(None);
        };
        let outcome =
            decided(solving, position, position == start, |solving| solving.outcome(position, play))?;
        let winning = match outcome {
            Some(Outcome::Bad) => {
                decided(solving, position, false, |solving| solving.good_options(position, play, 1))?
            }
            _ => None,
        };
        let outcome = initial(outcome.map(Outcome::letter));
        Ok(Some(Outlook { outcome, winning: winning.unwrap_or_default(), all, sides: None }))
    })?;

    // Each value that passes the budget shrinks it, so that a hopeless game costs little.
    let (mut shares, mut grundies) = ([1; 3], vec![]);
    let shrink = |share: &mut u64| *share = (*share * 4).min(1 << 10);
    for (node, &position) in nodes.iter_mut().zip(&positions).rev() {
        let mut figure = |index: usize, measure| -> Result<_> {
            let figure =
                solving.within_share(shares[index], |solving| solving.measured(position, measure))?;
            (figure == Figure::LeftOut).then(|| shrink(&mut shares[index]));
            Ok(figure.known())
        };
        let (grundy, ks) = (figure(0, Measure::Grundy(play))?, figure(1, Measure::Ks(play))?);
        let mut exits = None;
        if grundy == Some(Measured::Infinite) {
            exits = solving.exits_within(shares[2], position)?;
            exits.is_none().then(|| shrink(&mut shares[2]));
        }
        node.grundy = grundy.map(|grundy| infinity::cell(grundy, exits.as_ref()).spelled(str::to_owned));
        node.ks = ks.and_then(|ks| ks.number()?.int());
        grundies.push((grundy, exits));
    }
    grundies.reverse();
    Ok(Drawn { positions, nodes, grundies, values: vec![], play })
}

fn partizan(solving: &mut Solving, start: Value, play: Play) -> Result<Drawn> {
    let mut seeks_wins = true;
    let (positions, mut nodes) = nearest(solving, start, |solving, position, share| {
        let both = |solving: &mut Solving| {
            Ok(Some([
                solving.options_of(position, Player::Left)?,
                solving.options_of(position, Player::Right)?,
            ]))
        };
        let Some([lefts, rights]) = solving.within_share(share, both)?.known() else { return Ok(None) };
        let mut winning = vec![];
        for player in Player::BOTH {
            if seeks_wins {
                let found =
                    solving.within_share(share, |own| own.winning_of(position, player, play).map(Some))?;
                seeks_wins = found != Figure::LeftOut;
                winning.extend(found.known().into_iter().flatten().next());
            }
        }
        // They take turns, so that a cut leaves some options to each player.
        let turns =
            (0..lefts.len().max(rights.len())).flat_map(|place| [lefts.get(place), rights.get(place)]);
        let all = IndexSet::<Value>::from_iter(turns.flatten().copied()).into_iter().collect();
        Ok(Some(Outlook { outcome: '?', winning, all, sides: Some([lefts, rights]) }))
    })?;
    let (mut appraiser, mut values) = (Appraiser::default(), vec![]);
    for (node, &position) in nodes.iter_mut().zip(&positions).rev() {
        let appraisal = appraiser.appraise(solving, position, play)?;
        node.outcome = initial(appraisal.winner.map(|winner| winner.letter()));
        node.value = appraisal.value.map(|value| compact(solving, value, BRIEF / 2));
        values.push(appraisal.value);
    }
    values.reverse();
    Ok(Drawn { positions, nodes, grundies: vec![], values, play })
}

fn initial(outcome: Option<&str>) -> char {
    outcome.and_then(|letter| letter.chars().next()).unwrap_or('?')
}

/// The options of a position, and what is known of it when they are listed.
struct Outlook {
    outcome: char,
    winning: Vec<Value>,
    all: Vec<Value>,
    /// In a partizan game, Left's and Right's.
    sides: Option<[Vec<Value>; 2]>,
}

/// Breadth first, and a winning move before the others, so that a cut keeps it. It stops at a position
/// whose moves `look` cannot list within its share of the budget.
fn nearest(
    solving: &mut Solving,
    start: Value,
    mut look: impl FnMut(&mut Solving, Value, u64) -> Result<Option<Outlook>>,
) -> Result<(IndexSet<Value>, Vec<Vertex>)> {
    let (mut positions, mut nodes) = (IndexSet::from([start]), vec![]);
    while let Some(&position) = positions.get_index(nodes.len())
        && let Some(Outlook { outcome, winning, all, sides }) =
            look(solving, position, SHARES[nodes.len().min(1)])?
    {
        for &option in winning.iter().chain(&all) {
            if positions.len() < MAX_POSITIONS {
                positions.insert(solving.heap.keep(option)?);
            }
        }
        let drawn =
            |all: &Vec<Value>| Vec::from_iter(all.iter().filter_map(|own| positions.get_index_of(own)));
        let options = drawn(&all);
        nodes.push(Vertex {
            position: String::new(),
            label: String::new(),
            picture: None,
            outcome,
            grundy: None,
            ks: None,
            value: None,
            hidden: all.len() - options.len(),
            options,
            sides: sides.map(|sides| sides.each_ref().map(drawn)),
        });
    }
    if nodes.is_empty() {
        let fault =
            Fault::caused(Cause::Limit, format!("{} has too many moves to draw", solving.brief(start)));
        return Err(fault.hint("draw a smaller case; a position by itself shows its values"));
    }
    cut(&mut nodes);
    positions.truncate(nodes.len());
    Ok((positions, nodes))
}

/// The result of the work, for which only an endless game has a budget, since there it may never come.
fn decided<T>(
    solving: &mut Solving,
    position: Value,
    is_start: bool,
    work: impl Fn(&mut Solving) -> Result<T>,
) -> Result<Option<T>> {
    match solving.within_share(SHARES[usize::from(!is_start)], |solving| work(solving).map(Some))?.known() {
        None if !solving.may_be_endless(position) => work(solving).map(Some),
        result => Ok(result),
    }
}

/// Drops the farthest positions until few enough moves are left.
fn cut(nodes: &mut Vec<Vertex>) {
    loop {
        let count = nodes.len();
        for node in nodes.iter_mut() {
            node.hidden += node.options.extract_if(.., |option| *option >= count).count();
            node.sides.iter_mut().flatten().for_each(|side| side.retain(|&option| option < count));
        }
        if nodes.iter().map(|node| node.options.len()).sum::<usize>() <= MAX_MOVES {
            return;
        }
        nodes.pop();
    }
}

impl Drawn {
    fn spell(&self, solving: &mut Solving, nodes: &mut [Vertex]) -> Result<()> {
        let is_small =
            |picture: &Strip| picture.size().into_iter().zip(LARGEST_PICTURE).all(|(own, most)| own <= most);
        for (node, &position) in nodes.iter_mut().zip(&self.positions) {
            node.position = solving.source(position)?;
            node.label = node.position.clone();
            node.picture = strip(solving, position)?.filter(is_small);
        }
        self.shorten(solving, nodes)
    }

    /// Where labels are long and all pieces have one ruleset, its name is left to the title.
    fn shorten(&self, solving: &mut Solving, nodes: &mut [Vertex]) -> Result<()> {
        let pieces = self
            .positions
            .iter()
            .flat_map(|&position| solving.heap.components(position))
            .map(|copies| copies.piece);
        let mut rulesets =
            pieces.filter(|&piece| piece != Value::EMPTY).map(|piece| Some(solving.heap.parts(piece)?.0));
        let shared = rulesets.next().flatten().filter(|&first| rulesets.all(|other| other == Some(first)));
        let unnamed = shared.filter(|&ruleset| solving.heap.ruleset(ruleset).mark.is_none());
        if nodes.iter().any(|node| node.label.len() > LONG_LABEL) {
            for (node, &position) in nodes.iter_mut().zip(&self.positions) {
                let short = |out: &mut Printer| {
                    out.unnamed = unnamed;
                    out.value(position)
                };
                node.label = solving.print(short)?.text;
            }
        }
        Ok(())
    }

    fn has_infinity(&self) -> bool {
        self.grundies.iter().any(|(grundy, _)| *grundy == Some(Measured::Infinite))
    }

    fn is_cut(&self) -> bool {
        self.nodes.iter().any(|node| node.hidden > 0)
    }
}

fn outcome(node: &Vertex) -> Option<String> {
    (node.outcome != '?').then(|| node.outcome.to_string())
}

fn ks(node: &Vertex) -> Option<Value> {
    if node.outcome == 'D' { Some(Value::Inf) } else { node.ks.map(Value::Int) }
}

impl Report for Drawn {
    fn profile(&self) -> Profile {
        Profile { kind: "draw", fields: &[], formats: &[Svg, Dot, Tikz, Csv, Tsv, Markdown, Tex] }
    }

    fn details(&self, solving: &mut Solving) -> Result<Members> {
        let mut positions = vec![];
        for (index, (node, &position)) in self.nodes.iter().zip(&self.positions).enumerate() {
            let mut members = vec![("position", position.into()), ("outcome", outcome(node).into())];
            let listed = |options: &[usize]| options.iter().copied().collect();
            members.extend(match &node.sides {
                Some([lefts, rights]) => {
                    [("value", self.values[index].into()), ("left", listed(lefts)), ("right", listed(rights))]
                }
                None => [
                    ("grundy", self.grundies[index].0.into()),
                    ("ks", ks(node).into()),
                    ("options", listed(&node.options)),
                ],
            });
            members.push(("left_out", node.hidden.into()));
            if let Some((Some(Measured::Infinite), exits)) = self.grundies.get(index) {
                members.push(("exits", infinity::detail(solving, exits.as_ref())?));
            }
            positions.push(Detail::record(members));
        }
        Ok(vec![("positions", Detail::List(positions)), ("cut", self.is_cut().into())])
    }

    fn body(&self, solving: &mut Reporting) -> Result<Vec<Block>> {
        let (mut nodes, shorthand) = (self.nodes.clone(), Shorthand::of(solving, [self.positions[0]])?);
        shorthand.apply(solving, |solving| self.spell(solving, &mut nodes))?;
        let clauses = shorthand.clauses(solving, CUT)?.into_iter().map(|words| words.join(" "));
        let note = self.is_cut().then(|| {
        format!(
            "Cut to the nearest {}, since a drawing holds at most {MAX_POSITIONS} positions and {MAX_MOVES} \
                 moves. (+k) counts the moves that are left out.",
            counted(nodes.len(), "position")
        )
    });
        let legend = [
            self.has_infinity().then_some(infinity::LEGEND),
            nodes.iter().any(|node| node.outcome == '?').then_some("?: no outcome was proved."),
        ];
        let title =
            nodes[0].position.clone() + if self.play == Play::Misere { " in misère play" } else { "" };
        Ok(vec![Block::picture(Artwork::Graph(MoveGraph {
            title,
            nodes,
            notes: legend.into_iter().flatten().map(str::to_owned).chain(clauses).chain(note).collect(),
        }))])
    }

    fn appendix(&self, solving: &mut Reporting) -> Result<Option<Block>> {
        let mut rows = vec![];
        for (index, (node, &position)) in self.nodes.iter().zip(&self.positions).enumerate() {
            let listed =
                |options: &[usize]| Vec::from_iter(options.iter().map(usize::to_string)).join(" ").into();
            let mut row = vec![
                Cell::Number(index as i64),
                solving.cell(position)?,
                outcome(node).map_or(Cell::LeftOut, Cell::Text),
            ];
            let (grundy, exits) = self.grundies.get(index).unwrap_or(&(None, None));
            row.extend(match &node.sides {
                Some([lefts, rights]) => [
                    self.values[index].map_or(Ok("".into()), |value| solving.cell(value))?,
                    listed(lefts),
                    listed(rights),
                ],
                None => [
                    grundy.map_or("".into(), |grundy| infinity::cell(grundy, exits.as_ref())),
                    ks(node).map_or(Ok("".into()), |ks| solving.cell(ks))?,
                    listed(&node.options),
                ],
            });
            row.push(Cell::Number(node.hidden as i64));
            row.extend(self.has_infinity().then(|| infinity::spaced(exits.as_ref())));
            rows.push(row);
        }
        let own =
            if self.values.is_empty() { ["grundy", "ks", "options"] } else { ["value", "left", "right"] };
        let columns = ["index", "position", "outcome", own[0], own[1], own[2], "left_out"].map(Cell::from);
        let columns = columns.into_iter().chain(self.has_infinity().then(|| "exits".into())).collect();
        Ok(Some(Block::Table(Sheet { columns, rows })))
    }
}
