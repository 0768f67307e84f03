//! Values as short source that evaluates to them.

use rustc_hash::FxHashMap;

use super::{BAR, Copies, Heap, RulesetId, Slice, Value, has_escaped_line_ends};
use crate::diagnostic::{Result, printable};
use crate::ir::{ExprKind, GlobalId, Kind, Meaning, Name, Parameter, Program, Signature};
use crate::limits::{Limits, with_stack};
use crate::syntax::quoted;
use crate::theory::Compound;
use crate::theory::exact::whole::{Whole, bits, count_work, saturated};
use crate::theory::partizan::{Notation, Short};

/// Marks what was made under definitions that have changed. It is no source, so it cannot pass for the present game.
pub const OLD: &str = "<old>";

/// A form shares its parts, so that its spelling may be exponentially longer. Past this it is cut short.
const LONGEST_FORM: usize = 100_000;

pub struct Printer<'a> {
    heap: &'a Heap,
    program: &'a Program,
    /// Names that the user has defined. They cannot serve as bare choice words, or as aliases.
    taken: &'a FxHashMap<Name, GlobalId>,
    limits: &'a mut Limits,
    /// Printing stops once it has this many bytes.
    room: usize,
    /// The ruleset whose name is left out of its positions.
    pub unnamed: Option<RulesetId>,
    /// The position that is written out although the shorthand has a name for it.
    pub spelled: Option<Value>,
    /// Rule arguments and positions that are printed as these names.
    shorthand: &'a [(Value, Name)],
    out: String,
    breaks: Vec<usize>,
    is_cut: bool,
    is_old: bool,
}

#[derive(Default)]
pub struct Printed {
    pub text: String,
    /// The spaces at which a line may break and still read the same: outside texts, and never before an operator.
    breaks: Vec<usize>,

    /// Whether there was no room for all of it.
    pub is_cut: bool,
    /// Whether anything in it is marked as [`OLD`].
    pub is_old: bool,
}

/// When a position's arguments are written in brackets.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Bracketed {
    Always,
    Never,
    /// Unless they are one number without a sign or a name.
    IfNeeded,
}

impl Printed {
    /// What stands between its breaks, fit to be shown.
    pub fn words(&self) -> Vec<String> {
        let starts = [0].into_iter().chain(self.breaks.iter().map(|space| space + 1));
        let ends = self.breaks.iter().copied().chain([self.text.len()]);
        starts.zip(ends).map(|(start, end)| printable(&self.text[start..end])).collect()
    }
}

impl<'a> Printer<'a> {
    pub fn new(
        heap: &'a Heap,
        program: &'a Program,
        taken: &'a FxHashMap<Name, GlobalId>,
        shorthand: &'a [(Value, Name)],
        limits: &'a mut Limits,
        room: usize,
    ) -> Self {
        Self {
            heap,
            program,
            taken,
            limits,
            room,
            unnamed: None,
            spelled: None,
            shorthand,
            out: String::new(),
            breaks: vec![],
            is_cut: false,
            is_old: false,
        }
    }

    pub fn print(mut self, write: impl FnOnce(&mut Self) -> Result<()>) -> Result<Printed> {
        write(&mut self)?;
        if self.out.len() > self.room {
            self.cut(self.room);
        }
        Ok(Printed { text: self.out, breaks: self.breaks, is_cut: self.is_cut, is_old: self.is_old })
    }

    /// A position as the end of a move, where the empty game is `0`.
    pub fn option(&mut self, position: Value) -> Result<()> {
        self.position(position, false, true)
    }

    /// A sign or a word, after which a line may break.
    fn spaced(&mut self, sign: &str) {
        self.out += sign;
        self.breaks.push(self.out.len());
        self.out.push(' ');
    }

    pub fn value(&mut self, value: Value) -> Result<()> {
        let heap = self.heap;
        match value {
            Value::Int(number) => self.out += &number.to_string(),
            Value::Big(_) => self.whole(&heap.as_whole(value).unwrap_or_default())?,
            Value::Fraction(parts) => {
                self.value(heap.items(parts)[0])?;
                self.out += "/";
                self.value(heap.items(parts)[1])?;
            }
            Value::Inf => self.out += "inf",
            Value::Form(form) => self.form(form.into()),
            Value::False => self.out += "false",
            Value::True => self.out += "true",
            Value::Text(text) => {
                self.limits.tick(text.len() as u64)?;
                self.out += &quoted(&heap.string(text));
            }
            Value::List(_) | Value::Packed(_) | Value::Range(_) => self.list("[", heap.iter(value), "]")?,
            Value::Set(_) | Value::Bits(_) => self.list("{", heap.iter(value), "}")?,
            Value::Map(map) if map.len() == 0 => self.out += "{:}",
            Value::Map(map) => self.joined(["{", ",", "}"], heap.pairs(map), |printer, (key, value)| {
                printer.value(key)?;
                printer.out += ": ";
                printer.value(value)
            })?,
            Value::Board(board) => {
                self.limits.tick(board.len() as u64)?;
                let text = heap.row_strings(board).join(&BAR.to_string());
                let [open, close] = if has_escaped_line_ends(&text) { ["[", "]"] } else { ["", ""] };
                self.out += &format!("board({open}{}{close})", quoted(&text));
            }
            Value::EMPTY => self.out += "empty",
            Value::Atom(_) | Value::Compound(_) => self.position(value, false, true)?,
            Value::Ruleset(id) => {
                self.ruleset(id)?;
                self.mark(heap.ruleset(id).mark);
            }
            Value::Family(id) => self.name(Meaning::Game(id)),
            Value::Function(id) => self.name(Meaning::Function(id)),
            Value::Builtin(builtin) => self.out += builtin.name(),
            Value::Report(_) | Value::Nothing => self.out += "<report>",
        }
        Ok(())
    }

    fn form(&mut self, short: Short) {
        let spelled = self.heap.shorts.spell(short, Notation::Source, self.room.min(LONGEST_FORM));
        self.is_cut |= spelled.ends_with('…');
        self.out += &spelled;
    }

    /// Digits past the room are divided away first, which is quicker than to spell them.
    fn whole(&mut self, number: &Whole) -> Result<()> {
        let length = bits(number);
        count_work(length, length, self.limits)?;
        self.limits.reserve(length / 64, 128, "the digits of this number")?;
        let unseen = (length as usize * 3 / 10).saturating_sub(self.room.saturating_add(2));
        self.out += &(number / Whole::from(10).pow(unseen)).to_string();
        Ok(())
    }

    /// Writes the items between two brackets, as far as there is room.
    fn joined<T>(
        &mut self,
        [open, between, close]: [&str; 3],
        items: impl IntoIterator<Item = T>,
        mut write: impl FnMut(&mut Self, T) -> Result<()>,
    ) -> Result<()> {
        self.out += open;
        with_stack(|| {
            for (index, item) in items.into_iter().enumerate() {
                if self.out.len() > self.room {
                    break;
                }
                self.limits.tick(1)?;
                if index > 0 {
                    self.spaced(between);
                }
                write(self, item)?;
            }
            self.out += close;
            Ok(())
        })
    }

    fn list(&mut self, open: &str, items: impl IntoIterator<Item = Value>, close: &str) -> Result<()> {
        self.joined([open, ",", close], items, Self::value)
    }

    /// Marks are left out inside a compound that shows its one mark for all its pieces. An operand gets
    /// brackets even where its operator binds more tightly: few readers know how `+`, `^` and `v` rank.
    pub fn position(&mut self, position: Value, is_operand: bool, shows_marks: bool) -> Result<()> {
        if self.spelled != Some(position)
            && let Some((_, name)) = self.shorthand.iter().find(|(long, _)| *long == position)
        {
            self.out += name;
            return Ok(());
        }
        let mark = self.heap.common_mark(position).filter(|_| shows_marks);
        let has_operator = matches!(position, Value::Compound(pieces) if pieces.kind().operator().is_some());
        let has_brackets =
            is_operand && (has_operator || mark.is_some() || !shows_marks && self.heap.is_negated(position));
        self.out += if has_brackets { "(" } else { "" };
        match (position, self.heap.parts(position)) {
            _ if mark.is_some() => self.position(position, true, false)?,
            (Value::Compound(sum), _) if sum.is_counted() => self.counted_sum(position, shows_marks)?,
            (Value::Compound(pieces), _) => self.compound(pieces, shows_marks)?,
            (_, Some((id, arguments))) => {
                self.out += if self.heap.ruleset(id).is_negated { "-" } else { "" };
                if self.unnamed != Some(id) {
                    self.ruleset_before_arguments(id)?;
                }
                self.arguments(&self.heap.ruleset(id).game.position, &arguments, Bracketed::Always)?;
            }
            (Value::EMPTY, None) => self.out += "0",
            _ => self.out += "…",
        }
        self.mark(mark);
        self.out += if has_brackets { ")" } else { "" };
        Ok(())
    }

    /// Where there is no room for both, long rules give way to what tells their positions apart.
    fn ruleset_before_arguments(&mut self, id: RulesetId) -> Result<()> {
        let end = self.out.len().saturating_add(self.room / 3);
        self.ruleset(id)?;
        if self.out.len() > self.room.max(end) {
            self.cut(end);
            self.out.push(')');
        }
        Ok(())
    }

    fn cut(&mut self, end: usize) {
        self.out.truncate(self.out.floor_char_boundary(end));
        self.breaks.retain(|&space| space < self.out.len());
        self.out.push('…');
        self.is_cut = true;
    }

    fn mark(&mut self, mark: Option<Compound>) {
        if let Some(kind) = mark {
            self.spaced("");
            self.spaced("as");
            self.out += kind.name();
        }
    }

    fn compound(&mut self, compound: Slice, shows_marks: bool) -> Result<()> {
        let mut pieces = self.heap.sorted_items(compound);
        // `0 + 0 + g` would add the two numbers first.
        pieces.sort_by_key(|&piece| piece == Value::EMPTY);
        let kind = compound.kind();
        let (open, between, close) = match kind.operator() {
            Some(operator) => ("", format!(" {operator}"), ""),
            None => {
                self.spaced(&format!("compound({},", self.word(kind.name())));
                ("[", ",".to_owned(), "])")
            }
        };
        self.joined([open, &between, close], pieces, |printer, piece| {
            printer.position(piece, kind.operator().is_some(), shows_marks)
        })
    }

    fn counted_sum(&mut self, sum: Value, shows_marks: bool) -> Result<()> {
        self.joined(["", " +", ""], terms(self.heap.components(sum)), |printer, (copies, zeros)| {
            let once = |printer: &mut Self, [open, close]: [&str; 2]| {
                let pieces = [copies.piece].into_iter().chain((0..zeros).map(|_| Value::EMPTY));
                printer
                    .joined([open, " +", close], pieces, |out, piece| out.position(piece, true, shows_marks))
            };
            if !copies.are_many() {
                return printer
                    .joined(["", " +", ""], 0..saturated(&copies.count), |out, _| once(out, ["", ""]));
            }
            printer.whole(&copies.count)?;
            printer.spaced(" *");
            once(printer, if zeros == 0 { ["", ""] } else { ["(", ")"] })
        })
    }

    fn word(&self, choice: &str) -> String {
        if choice.split('/').all(|word| self.taken.contains_key(word)) {
            format!("\"{choice}\"")
        } else {
            choice.to_owned()
        }
    }

    /// A game's or function's name, marked if it now stands for another.
    fn name(&mut self, meaning: Meaning) {
        let Some(definition) = self.program.definition(meaning) else { return };
        let is_hidden = |&global: &GlobalId| self.program.resolve(global).1 != meaning;
        self.out += definition.name();
        if !self.program.is_present(meaning) || self.taken.get(definition.name()).is_some_and(is_hidden) {
            self.out += OLD;
            self.is_old = true;
        }
    }

    pub fn ruleset(&mut self, id: RulesetId) -> Result<()> {
        let ruleset = self.heap.ruleset(id);
        let alias: Option<&Name> = self.heap.alias(id).filter(|alias| !self.taken.contains_key(*alias));
        match alias {
            Some(alias) => self.out += alias,
            None => self.name(Meaning::Game(ruleset.id)),
        }
        match ruleset.game.rules.as_ref().filter(|_| alias.is_none()) {
            Some(rules) => self.arguments(
                rules,
                &self.heap.iter(ruleset.arguments).collect::<Vec<_>>(),
                Bracketed::Always,
            ),
            None => Ok(()),
        }
    }

    /// The arguments alone of a position that is no compound.
    pub fn arguments_of(&mut self, position: Value, bracketed: Bracketed) -> Result<()> {
        let Some((id, arguments)) = self.heap.parts(position) else { return Ok(()) };
        self.arguments(&self.heap.ruleset(id).game.position, &arguments, bracketed)
    }

    /// A bound, or a parameter after the `;`, is left out where it has its default.
    fn arguments(&mut self, signature: &Signature, arguments: &[Value], bracketed: Bracketed) -> Result<()> {
        let by_name = signature.semicolon.unwrap_or(usize::MAX);
        let mut is_named = false;
        let mut shown = vec![];
        for (index, (parameter, &argument)) in signature.parameters.iter().zip(arguments).enumerate() {
            let is_optional = index >= by_name || parameter.kind == Kind::Bound;
            is_named |= is_optional;
            if !(is_optional && is_default(parameter, argument)) {
                shown.push((parameter, argument, is_named));
            }
        }
        // Before a `;`, a call gives all by position or none.
        let open = signature.parameters.iter().take(by_name);
        let all_named = signature.semicolon.is_some() && open.clone().any(|p| p.kind == Kind::Bound);
        let is_bare = match bracketed {
            Bracketed::IfNeeded => !all_named && matches!(shown[..], [(_, Value::Int(0..), false)]),
            _ => bracketed == Bracketed::Never,
        };
        self.joined(
            if is_bare { ["", ",", ""] } else { ["(", ",", ")"] },
            shown,
            |printer, (parameter, argument, is_named)| {
                if is_named || all_named {
                    printer.out += &parameter.name;
                    match parameter.kind {
                        Kind::Bound => printer.out += "<=",
                        _ => ["", "="].into_iter().for_each(|sign| printer.spaced(sign)),
                    }
                }
                let short =
                    printer.shorthand.iter().find(|(long, _)| *long == argument && !signature.is_position);
                match (&parameter.kind, argument) {
                    _ if let Some((_, name)) = short => printer.out += name,
                    (Kind::Choice(_), Value::Text(text)) => {
                        printer.out += &printer.word(&printer.heap.string(text))
                    }
                    (Kind::Game, Value::EMPTY) => printer.out += "0",
                    _ => printer.value(argument)?,
                }
                Ok(())
            },
        )
    }
}

impl Heap {
    /// The mark that one `as` after the whole position would give it.
    pub fn common_mark(&self, position: Value) -> Option<Compound> {
        let mark = |piece| self.parts(piece).and_then(|(id, _)| self.ruleset(id).mark);
        let Value::Compound(pieces) = position else { return mark(position) };
        let kind = Some(pieces.kind());
        kind.filter(|_| {
            self.copies(pieces).all(|Copies { piece, .. }| piece == Value::EMPTY || mark(piece) == kind)
        })
    }
}

/// The terms of a sum, each with the number of zeros that go with one copy. Many zeros are shared out
/// among the copies of another piece, since `1000 * 0` would be just one.
fn terms(mut parts: Vec<Copies>) -> Vec<(Copies, u64)> {
    parts.sort_by_key(|copies| copies.piece == Value::EMPTY);
    let can_share = parts.len() > 1;
    let zeros = parts.pop_if(|last| last.piece == Value::EMPTY && last.are_many() && can_share);
    let mut terms: Vec<_> = parts.into_iter().map(|copies| (copies, 0)).collect();
    if let Some(zeros) = zeros
        && let Some(most) = (0..terms.len()).max_by_key(|&place| &terms[place].0.count)
    {
        let Copies { piece, count } = terms[most].0.clone();
        let (each, rest) = (saturated(&(&zeros.count / &count)), &zeros.count % &count);
        let shares = [(count - &rest, each), (rest, each.saturating_add(1))];
        let shares = shares.into_iter().filter(|(count, _)| *count != Whole::ZERO);
        terms.splice(most..=most, shares.map(|(count, zeros)| (Copies { piece, count }, zeros)));
    }
    terms
}

fn is_default(parameter: &Parameter, argument: Value) -> bool {
    match parameter.default.as_ref().map(|default| &default.kind) {
        Some(ExprKind::Number(number)) => argument == Value::Int(*number),
        Some(ExprKind::Inf) => argument == Value::Inf,
        Some(ExprKind::Bool(truth)) => argument == Value::from(*truth),
        _ => false,
    }
}
