//! Sets and lists with too many cases to spell out. Each operation gives `None` where it does not apply.

use std::cmp::Ordering;
use std::rc::Rc;

use super::diagram::Diagram;
use super::reader::{MAY_FAIL, Reader};
use super::unknown::{Letters, Parted, Split, Unknown};
use crate::ir::{Binary, Builtin, Comparison};
use crate::solve::attempt::{Attempt, unfit};
use crate::value::{Sort, Value};

type Members = Rc<[(Value, Diagram)]>;

impl Reader<'_, '_> {
    /// Its kind of value, if that is always the same.
    pub fn sort(&mut self, unknown: &Unknown) -> Option<Sort> {
        match unknown {
            Unknown::Known(value) => Some(value.sort()),
            Unknown::Cases(cases) => {
                let values = self.diagrams.values(*cases, |_| 0).into_iter();
                let mut sorts = values.filter(|&value| value != Value::Nothing).map(Value::sort);
                sorts.next().filter(|&first| sorts.all(|sort| sort == first))
            }
            Unknown::All(..) => Some(Sort::Truth),
            Unknown::Set(_) => Some(Sort::Set),
            Unknown::List(_) => Some(Sort::List),
            Unknown::Board(_) => Some(Sort::Board),
            _ => None,
        }
    }

    /// The set of its items.
    pub fn members(&mut self, collection: &Unknown) -> Attempt<Members> {
        if let Unknown::Set(members) = collection {
            return Ok(members.clone());
        }
        let mut members = vec![];
        for (item, test) in self.items(collection)? {
            if let Some(item) = item.known() {
                members.push((item, test));
                continue;
            }
            let cases = self.cases(&item)?;
            for case in self.diagrams.values(cases, |_| 0).into_iter().filter(|&case| case != Value::Nothing)
            {
                let is_case = self.diagrams.test(cases, |value| value == case)?;
                members.push((case, self.diagrams.and(test, is_case)?));
            }
        }
        members.sort_by(|a, b| self.solving.heap.order(a.0, b.0));
        let merged = members.chunk_by(|a, b| a.0 == b.0).map(|same| {
            Ok((
                same[0].0,
                same.iter().try_rfold(Diagram::FALSE, |any, &(_, test)| self.diagrams.or(test, any))?,
            ))
        });
        merged.collect()
    }

    /// Each item of either set, under the test that `join` makes of its two.
    fn merge(
        &mut self,
        a: &Unknown,
        b: &Unknown,
        join: impl Fn(&mut Self, Diagram, Diagram) -> Attempt<Diagram>,
    ) -> Attempt<Members> {
        let (a, b) = (self.members(a)?, self.members(b)?);
        self.spend((a.len() + b.len()) / 4)?;
        let (mut a, mut b, mut merged) = (&a[..], &b[..], Vec::with_capacity(a.len()));
        while let Some(&(first, _)) = a.first().or(b.first()) {
            let order = b.first().map_or(Ordering::Less, |&(other, _)| self.solving.heap.order(first, other));
            let own = order.is_le().then(|| a.split_off_first()).flatten();
            let other = order.is_ge().then(|| b.split_off_first()).flatten();
            let [own_test, other_test] =
                [own, other].map(|member| member.map_or(Diagram::FALSE, |member| member.1));
            let test = join(self, own_test, other_test)?;
            merged.extend(own.or(other).filter(|_| test != Diagram::FALSE).map(|member| (member.0, test)));
        }
        Ok(merged.into())
    }

    fn differ(&mut self, a: Diagram, b: Diagram) -> Attempt<Diagram> {
        let not_b = if a == Diagram::FALSE { b } else { self.diagrams.not(b)? };
        self.diagrams.choose(a, not_b, b)
    }

    /// `if test then a else b`.
    pub fn choose(&mut self, test: Diagram, a: &Unknown, b: &Unknown) -> Attempt<Unknown> {
        Ok(match (self.sort(a), self.sort(b)) {
            (Some(Sort::Set), Some(Sort::Set)) => {
                Unknown::Set(self.merge(a, b, |reader, a, b| reader.diagrams.choose(test, a, b))?)
            }
            (Some(Sort::Board), Some(Sort::Board))
                if let (Some(a), Some(b)) = (self.letters(a)?, self.letters(b)?)
                    && (a.width, a.height) == (b.width, b.height) =>
            {
                let letters =
                    a.letters.iter().zip(&b.letters).map(|(&a, &b)| self.diagrams.choose(test, a, b));
                Unknown::Board(Letters { letters: letters.collect::<Attempt<_>>()?, ..*a }.into())
            }
            _ => {
                let (a, b) = (self.cases(a)?, self.cases(b)?);
                let chosen = self.diagrams.choose(test, a, b)?;
                self.unknown(chosen)
            }
        })
    }

    pub fn operate(&mut self, operator: Binary, a: &Unknown, b: &Unknown) -> Attempt<Option<Unknown>> {
        let members = match (operator, self.sort(a).filter(|&sort| Some(sort) == self.sort(b))) {
            (Binary::BitOr, Some(Sort::Set)) => self.merge(a, b, |reader, a, b| reader.diagrams.or(b, a)),
            (Binary::BitAnd, Some(Sort::Set)) => self.merge(a, b, |reader, a, b| reader.diagrams.and(b, a)),
            (Binary::Subtract, Some(Sort::Set)) => {
                self.merge(a, b, |reader, a, b| reader.diagrams.choose(b, Diagram::FALSE, a))
            }
            (Binary::Xor, Some(Sort::Set)) => self.merge(a, b, |reader, a, b| reader.differ(b, a)),
            (Binary::Join, Some(Sort::List)) => {
                return Ok(Some(Unknown::List([self.items(a)?, self.items(b)?].concat().into())));
            }
            _ => return Ok(None),
        };
        members.map(|members| Some(Unknown::Set(members)))
    }

    pub fn compare(&mut self, comparison: Comparison, a: &Unknown, b: &Unknown) -> Attempt<Option<Unknown>> {
        let is_empty = |unknown: &Unknown| {
            unknown
                .known()
                .is_some_and(|list| list.sort() == Sort::List && self.solving.heap.len(list) == Some(0))
        };
        let (is_empty, sorts) = (is_empty(b), (self.sort(a), self.sort(b)));
        let absent: Vec<_> = match (comparison, sorts) {
            (Comparison::Equal | Comparison::NotEqual, (Some(Sort::Set), Some(Sort::Set))) => {
                let differences = self.merge(a, b, Self::differ)?;
                self.require_plain(differences.iter().map(|member| member.0))?;
                differences.iter().map(|member| member.1).collect()
            }
            (Comparison::Equal | Comparison::NotEqual, (Some(Sort::List), _)) if is_empty => {
                self.items(a)?.into_iter().map(|item| item.1).collect()
            }
            (Comparison::In | Comparison::NotIn, (Some(sort), Some(Sort::Set | Sort::List)))
                if let Some(item) = a.known() =>
            {
                let members = self.members(b)?;
                if [members.first(), members.last()]
                    .into_iter()
                    .flatten()
                    .any(|member| member.0.sort() != sort)
                {
                    return unfit(MAY_FAIL);
                }
                let place = members.binary_search_by(|member| self.solving.heap.order(member.0, item));
                place.into_iter().map(|place| members[place].1).collect()
            }
            _ => return Ok(None),
        };
        let tests = absent.into_iter().map(|test| self.diagrams.not(test)).collect::<Attempt<_>>()?;
        Ok(Some(Unknown::All(matches!(comparison, Comparison::Equal | Comparison::NotIn), tests)))
    }

    /// It is an error to compare a position with a number or a ruleset, however deep they lie.
    fn require_plain(&mut self, items: impl Iterator<Item = Value>) -> Attempt<()> {
        let mut open: Vec<_> = items.collect();
        while let Some(item) = open.pop() {
            self.spend(1)?;
            match item {
                Value::List(_) | Value::Set(_) => open.extend(self.solving.heap.iter(item)),
                _ if item.sort() > Sort::Set => return unfit(MAY_FAIL),
                _ => {}
            }
        }
        Ok(())
    }

    /// A built-in whose arguments are in the order of its parameters.
    pub fn on_collection(
        &mut self,
        builtin: Builtin,
        arguments: &[Option<Unknown>],
    ) -> Attempt<Option<Unknown>> {
        let given: Vec<_> = arguments.iter().flatten().collect();
        Ok(Some(match (builtin, &given[..]) {
            (Builtin::Components, [Unknown::Known(graph), whole @ Unknown::Set(members)]) => {
                let all = self.all_of(members)?;
                self.call_builtin(builtin, &[*graph, all])?;
                Unknown::Parts(Parted { whole: (*whole).clone(), split: Split::Components(*graph) }.into())
            }
            (Builtin::Subsets, [items @ (Unknown::Set(_) | Unknown::List(_)), Unknown::Known(size)]) => {
                let known = |(item, test): (Unknown, _)| Some((item.known()?, test));
                let Some(members) = self.items(items)?.into_iter().map(known).collect::<Option<Vec<_>>>()
                else {
                    return Ok(None);
                };
                let places = self.solving.heap.range(0, 1, members.len() as i64)?;
                let (choices, mut subsets) = (self.call_builtin(builtin, &[places, *size])?, vec![]);
                for choice in self.solving.items("`subsets`", choices)? {
                    let chosen: Vec<_> = self
                        .solving
                        .heap
                        .iter(choice)
                        .filter_map(|place| members.get(place.int()? as usize))
                        .collect();
                    let test = chosen
                        .iter()
                        .try_rfold(Diagram::TRUE, |all, member| self.diagrams.and(member.1, all))?;
                    let subset =
                        self.solving.heap.list(&Vec::from_iter(chosen.iter().map(|member| member.0)))?;
                    subsets.push((Unknown::Known(self.solving.heap.keep(subset)?), test));
                    self.spend(8)?;
                }
                Unknown::List(subsets.into())
            }
            (Builtin::Set, [items @ (Unknown::Set(_) | Unknown::List(_))]) => {
                Unknown::Set(self.members(items)?)
            }
            (Builtin::List, [items @ (Unknown::Set(_) | Unknown::List(_))])
            | (Builtin::Sort, [items @ Unknown::Set(_)]) => Unknown::List(self.items(items)?.into()),
            (Builtin::Reverse, [Unknown::List(items)]) => {
                Unknown::List(items.iter().rev().cloned().collect())
            }
            (Builtin::All | Builtin::Any, [Unknown::List(items)]) => {
                let (truth, mut tests) = (builtin == Builtin::All, vec![]);
                for (item, is_there) in items.iter() {
                    for test in
                        self.given(*is_there, |reader| reader.tests(item, truth))?.into_iter().flatten()
                    {
                        tests.push(self.diagrams.choose(*is_there, test, Diagram::TRUE)?);
                    }
                }
                tests.retain(|&test| test != Diagram::TRUE);
                Unknown::All(truth, tests.into())
            }
            (Builtin::Len, [items @ (Unknown::Set(_) | Unknown::List(_))])
            | (Builtin::Count | Builtin::Sum, [items @ Unknown::List(_)]) => self.total(builtin, items)?,
            _ => return Ok(None),
        }))
    }

    fn total(&mut self, builtin: Builtin, items: &Unknown) -> Attempt<Unknown> {
        let mut total = Unknown::Known(Value::Int(0));
        for (item, is_there) in self.items(items)?.into_iter().rev() {
            let item = if builtin == Builtin::Len { Diagram::TRUE } else { self.cases(&item)? };
            let nothing =
                if builtin == Builtin::Sum { self.diagrams.leaf(Value::Int(0)) } else { Diagram::FALSE };
            let operands = [self.cases(&total)?, self.diagrams.choose(is_there, item, nothing)?];
            total = self.combine(&operands, |_, values| {
                let item = match (builtin, values[1]) {
                    (Builtin::Sum, item) => item.int(),
                    (_, truth) => (truth.sort() == Sort::Truth).then(|| (truth == Value::True).into()),
                };
                Ok(item
                    .and_then(|item| values[0].int()?.checked_add(item))
                    .map_or(Value::Nothing, Value::Int))
            })?;
            self.spend(1)?;
        }
        Ok(total)
    }

    /// The set with all the items that it may have.
    pub fn all_of(&mut self, members: &[(Value, Diagram)]) -> Attempt<Value> {
        self.spend(members.len() / 4)?;
        Ok(self.solving.heap.set(&Vec::from_iter(members.iter().map(|member| member.0)))?)
    }
}
