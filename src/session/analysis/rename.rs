//! All the places of one name, across texts, and whether it can be given another.

use std::ops::Range;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashMap;

use super::{Analysis, analyse};
use crate::diagnostic::{Diagnostic, Fault, Fix, Location, Span, composed};
use crate::lower::{Mention, NameKind};
use crate::session::Source;
use crate::syntax::{self, BODY_WORDS, TokenKind};

/// The identity of a text, and an offset in it.
type Place = (String, usize);

/// The definition whose places are sought.
struct Target {
    name: String,
    kind: NameKind,
    place: Option<Place>,
}

impl Analysis<'_> {
    /// Each place of the name at the offset, with its definition: here, in the files that this text uses, and
    /// in those of the `others` that use the definition. The context's files must hold the same texts.
    pub fn references(&self, at: usize, others: &[Source]) -> Vec<Location> {
        let Some(target) = self.mention_at(at).map(|own| self.target(own)) else { return vec![] };
        let others = if matches!(target.kind, NameKind::Unknown | NameKind::Variable) { &[] } else { others };
        self.readers(&target, &target.name, others).values().flat_map(|text| text.places(&target)).collect()
    }

    /// The name at the offset, if it is one that [`Self::rename`] can change.
    pub fn renamable(&self, at: usize) -> Result<Range<usize>, Diagnostic> {
        let refuse = |message: String| Err(Diagnostic::error(message, None));
        match self.mention_at(at) {
            None => refuse("there is no name here that can be renamed".into()),
            Some(own) if self.kind(own) == NameKind::Unknown => {
                refuse(format!("`{}` is not defined", own.name))
            }
            Some(own) if own.place().is_none_or(Span::in_prelude) => {
                refuse(format!("`{}` is built in, and cannot be renamed", own.name))
            }
            Some(own) => Ok(self.bytes(own.span)),
        }
    }

    /// The edits that give all the [references](Self::references) a new name. The edited texts are analysed
    /// again, and it refuses unless each name in them means what it did. It also refuses where only a run
    /// could tell if a word is this name, as with the field in `g.n`.
    ///
    /// ```
    /// let context = kalmar::Context::default();
    /// let analysis = kalmar::analyse("input", "fn add(a, b) = a + b; add(1, b = 2)", &context);
    /// assert_eq!(analysis.rename(10, "more", &[])?.len(), 3);
    /// assert!(analysis.rename(10, "a", &[]).is_err());
    /// # Ok::<(), kalmar::Diagnostic>(())
    /// ```
    pub fn rename(&self, at: usize, new: &str, others: &[Source]) -> Result<Vec<Fix>, Diagnostic> {
        self.renamable(at)?;
        let Some(target) = self.mention_at(at).map(|own| self.target(own)) else { return Ok(vec![]) };
        self.admit(new, target.kind)?;
        let texts = self.readers(&target, &composed(new), others);
        let home =
            target.place.as_ref().and_then(|(identity, at)| Some((identity, texts.get(identity)?, *at)));
        let Some((identity, home, start)) = home else {
            return Err(Diagnostic::error(format!("`{}` is not defined in a file", target.name), None));
        };
        let is_in_game = home.game_at(start).is_some();
        for (own, text) in &texts {
            let statement = home.statement_at(start).filter(|_| own == identity);
            text.refuse_doubts(&target, is_in_game, statement.map(|own| own.0))?;
        }
        let places: FxHashMap<_, _> =
            texts.iter().map(|(own, text)| (own.clone(), text.places(&target))).collect();
        let edited: FxHashMap<_, _> = texts
            .iter()
            .map(|(own, text)| (own.clone(), replaced(&text.given.text, &places[own], new)))
            .collect();
        // For each text, how far all is moved that follows each edit.
        let ends = |places: &[Location]| {
            let (mut old, mut all) = (0, vec![(0, 0)]);
            for (count, place) in (1..).zip(places) {
                old += place.bytes.len();
                all.push((place.bytes.end, (count * new.len()).wrapping_sub(old)));
            }
            all
        };
        let shifts: FxHashMap<_, _> = places.iter().map(|(own, places)| (own, ends(places))).collect();
        let moved = |identity: &String, at: usize| match shifts.get(identity) {
            Some(all) => at.wrapping_add(all[all.partition_point(|own| own.0 <= at) - 1].1),
            None => at,
        };
        for (identity, before) in &texts {
            let mut after = analyse(&before.given.name, &edited[identity], self.context);
            after.edited = Some(&edited);
            let expected = before.bindings().into_iter().map(|(at, kind, place)| {
                (moved(identity, at), kind, place.map(|(own, at)| (own.clone(), moved(&own, at))))
            });
            before.refuse_changes(&after, &Vec::from_iter(expected), new)?;
        }
        let places = texts.keys().flat_map(|identity| places[identity].clone());
        Ok(places.map(|location| Fix { location, replacement: new.into() }).collect())
    }

    fn admit(&self, new: &str, kind: NameKind) -> Result<(), Diagnostic> {
        let is_one = |kind| syntax::tokens(new).eq([(0..new.len(), kind)]);
        let is_built_in =
            self.context.scope.lookup(new, &self.context.program).is_some_and(|own| !own.is_users);
        let message = if is_one(TokenKind::Keyword) || BODY_WORDS.contains(&new) || new == "_" {
            format!("`{new}` is a reserved word")
        } else if !is_one(TokenKind::Name) {
            format!("`{new}` is no name: a name has letters, digits and `_`, with no digit first")
        } else if is_built_in && !is_local(kind) {
            format!("`{new}` is built in, and would be hidden")
        } else {
            return Ok(());
        };
        Err(Diagnostic::error(message, Some("choose another name")))
    }

    fn target(&self, mention: &Mention) -> Target {
        let place = mention.place().map(|place| self.placer()(place));
        Target { name: mention.name.to_string(), kind: self.kind(mention), place }
    }

    /// It asks for the identity of each source only once.
    fn placer(&self) -> impl FnMut(Span) -> Place {
        let mut known = FxHashMap::default();
        move |span| {
            let identity = || match span.in_prelude() {
                true => String::new(),
                false => self.context.identity(self.sources.borrow().name(span.source)),
            };
            (known.entry(span.source).or_insert_with(identity).clone(), self.bytes(span).start)
        }
    }

    /// The texts that run together with the target's definition, by their identities. Of the used files, only those
    /// that hold its name or `new` count.
    fn readers(&self, target: &Target, new: &str, others: &[Source]) -> IndexMap<String, Analysis<'_>> {
        let (context, mut texts, mut used) = (self.context, IndexMap::new(), IndexSet::new());
        let home = target.place.as_ref().map(|own| &own.0).filter(|own| !own.is_empty());
        let holds = |source: &Source, word: &str| composed(&source.text).contains(word);
        let has_name = |source: &Source| holds(source, &target.name) || holds(source, new);
        // A file without the name may still hand a game to one that reads the field.
        let may_join = |source: &Source| is_local(target.kind) && holds(source, "use");
        for source in [&self.given].into_iter().chain(others).filter(|own| has_name(own) || may_join(own)) {
            let identity = context.identity(&source.name);
            if texts.contains_key(&identity) {
                continue;
            }
            let text = analyse(&source.name, &source.text, context);
            let files = text.used_files();
            let is_home = |name: &String| home.is_some_and(|home| *home == context.identity(name));
            if home.is_none_or(|home| *home == identity) || files.iter().any(is_home) {
                used.extend(files.into_iter().filter(|_| target.kind != NameKind::Unknown));
                texts.insert(identity, text);
            }
        }
        let read = |name: &String| Source::decode(name, &context.files.as_ref()?.read(name).ok()?).ok();
        for Source { name, text } in used.iter().filter_map(read).filter(has_name) {
            texts.entry(context.identity(&name)).or_insert_with(|| analyse(&name, &text, context));
        }
        texts
    }

    fn places(&self, target: &Target) -> Vec<Location> {
        let mut place = self.placer();
        let is_it = |own: &&Mention| {
            *own.name == *target.name
                && own.place().map(&mut place) == target.place
                && (target.place.is_some() || self.kind(own) == target.kind)
        };
        let mentions = self.inspection().mentions.iter().filter(is_it);
        mentions.map(|own| self.sources.borrow().locate(own.span)).collect()
    }

    /// Where each name starts, what it is, and where it is defined.
    fn bindings(&self) -> Vec<(usize, NameKind, Option<Place>)> {
        let (mentions, mut place) = (self.inspection().mentions.iter(), self.placer());
        mentions
            .map(|own| (self.bytes(own.span).start, self.kind(own), own.place().map(&mut place)))
            .collect()
    }

    /// Refuses if a word may or may not be the target. `home` is the statement that defines it, if that is here.
    fn refuse_doubts(&self, target: &Target, is_in_game: bool, home: Option<Span>) -> Result<(), Diagnostic> {
        let (name, has_faults) = (&target.name, !self.inspection().faults.is_empty());
        let is_parameter = target.kind == NameKind::Parameter;
        // The variables of a `move` line are the keys of `moves`.
        let is_key = is_in_game && target.kind == NameKind::Variable;
        let quoted = syntax::quoted(name);
        for (index, token) in self.code().iter().enumerate() {
            let (word, at) = (composed(self.word(index)), token.bytes.start);
            let is_quoted = is_key && word == quoted;
            if word != *name && !is_quoted || token.kind == TokenKind::Operator {
                continue;
            }
            let (before, after) = (self.word(index.wrapping_sub(1)), self.word(index + 1));
            let (is_known, statement) = (self.mention_at(at).is_some(), self.statement_at(at));
            let is_label = matches!(before, "(" | "," | ";") && matches!(after, "=" | "<=" | "≤");
            let is_in_reach =
                !is_local(target.kind) || is_parameter && is_label || statement.map(|own| own.0) == home;
            let callee = || self.mention_at(self.code()[self.opening(index)?.checked_sub(1)?].bytes.start);
            let is_built_in = |own: &Mention| self.kind(own) == NameKind::Function && own.place().is_none();
            let doubt = if has_faults && is_in_reach && (!is_known || statement.is_none_or(|own| own.1)) {
                "there is a mistake to mend first"
            } else if is_quoted || !is_known && before == "." && (is_key || is_parameter && is_in_game) {
                "only a run can tell if this field is the same"
            } else if !is_known && is_parameter && is_label && !callee().is_some_and(is_built_in) {
                "only a run can tell if this argument is for it"
            } else {
                continue;
            };
            return Err(self.refusal(format!("`{name}` cannot be renamed: {doubt}"), at));
        }
        Ok(())
    }

    fn refuse_changes(
        &self,
        after: &Analysis,
        expected: &[(usize, NameKind, Option<Place>)],
        new: &str,
    ) -> Result<(), Diagnostic> {
        let (old, faults) = (&self.inspection().faults, &after.inspection().faults);
        if faults.len() > old.len() {
            let fault = faults.iter().find(|own| old.iter().all(|old| old.message() != own.message()));
            let fault = fault.unwrap_or(&faults[0]);
            let place =
                fault.place().filter(|place| after.source.as_ref().is_ok_and(|&own| own == place.source));
            let at = place.map_or(0, |place| after.bytes(place).start);
            return Err(after.refusal(format!("`{new}` would make a mistake: {}", fault.message()), at));
        }
        let found = after.bindings();
        let Some(index) =
            (0..found.len().max(expected.len())).find(|&own| found.get(own) != expected.get(own))
        else {
            return Ok(());
        };
        let at = found.get(index).or(expected.get(index)).map_or(0, |own| own.0);
        Err(after.refusal(format!("`{new}` is taken: it would change what a name stands for"), at))
    }

    fn refusal(&self, message: String, at: usize) -> Diagnostic {
        let sources = self.sources.borrow();
        let mut spans = self
            .source
            .iter()
            .flat_map(|&own| syntax::tokens(sources.text(own)).map(move |token| own.span(token.0)));
        let place = spans.find(|&span| self.bytes(span).start >= at);
        Diagnostic::new([place.into_iter().fold(Fault::new(message), Fault::at)], &sources)
    }
}

fn is_local(kind: NameKind) -> bool {
    matches!(kind, NameKind::Parameter | NameKind::Variable)
}

fn replaced(text: &str, places: &[Location], new: &str) -> String {
    let (mut edited, mut end) = (String::new(), 0);
    for Location { bytes, .. } in places {
        edited.extend([&text[end..bytes.start], new]);
        end = bytes.end;
    }
    edited + &text[end..]
}
