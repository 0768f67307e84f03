//! Parameter lists, and how a call's arguments are matched to them.

use std::sync::LazyLock;

use super::{Argument, Builtin, Expr, ExprKind, Name, Type};
use crate::diagnostic::{Fault, Result, SourceId, Span, counted, nearest};
use crate::theory::{Compound, Play, Player};

#[derive(Clone, Debug, Default)]
pub struct Signature {
    pub parameters: Vec<Parameter>,
    /// How many parameters stand before the `;`, if there is one.
    pub semicolon: Option<usize>,
    /// A position's signature, where one `nat` takes several heaps.
    pub is_position: bool,
}

#[derive(Clone, Debug)]
pub struct Parameter {
    pub name: Name,
    pub kind: Kind,
    /// Evaluated in the callee's frame, after the earlier parameters.
    pub default: Option<Expr>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Kind {
    Any,
    Nat,
    Int,
    Bool,
    Text,
    List(Items),
    Set(Items),
    Map,
    Board,
    Game,
    /// A number or a form.
    Value,
    /// One of these texts.
    Choice(Vec<Name>),
    /// A number or `inf`.
    Bound,
}

/// What a list or set parameter may hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Items {
    Any,
    Nat,
    Int,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Binding {
    /// For each parameter the index of its argument, or none for the default.
    Parameters(Vec<Option<usize>>),
    /// Each argument is a heap of its own.
    Heaps,
}

impl Parameter {
    /// Whether it is the player of a built-in.
    pub fn is_player(&self) -> bool {
        &*self.name == "player" && self.default.as_ref().is_some_and(|default| default.span.in_prelude())
    }
}

impl Builtin {
    /// A default in it is only a placeholder: the built-in's own code gets the declared one.
    pub fn signature(self) -> &'static Signature {
        static ALL: LazyLock<Vec<Signature>> =
            LazyLock::new(|| Builtin::ALL.iter().map(Signature::of).collect());
        &ALL[self as usize]
    }
}

impl Signature {
    fn of(builtin: &Builtin) -> Self {
        let choice = |words: &[&str]| Kind::Choice(words.iter().map(|&word| word.into()).collect());
        let parameters = builtin.parameters().iter().map(|&(name, own, default)| Parameter {
            name: name.into(),
            kind: match own {
                Type::Play => choice(&Play::NAMES),
                Type::Player => choice(&Player::NAMES),
                Type::Turn => choice(&[&Play::NAMES[..], &Player::NAMES].concat()),
                Type::Rule => choice(&Compound::NAMES),
                _ => Kind::Any,
            },
            default: default.map(|_| Expr { kind: ExprKind::Inf, span: SourceId::PRELUDE.span(0..0) }),
        });
        Self { parameters: parameters.collect(), ..Self::default() }
    }

    /// Matches a call's arguments to the parameters. `callee` is the name for messages; `self` has
    /// rules of its own. The caller places a fault that is about the call as a whole.
    pub fn bind(&self, callee: &str, arguments: &[Argument]) -> Result<Binding> {
        let names: Vec<_> = arguments.iter().map(|argument| (argument.name.clone(), argument.span)).collect();
        self.bind_names(callee, &names)
    }

    /// As [`Self::bind`], from each argument's name and span alone.
    pub fn bind_names(&self, callee: &str, arguments: &[(Option<Name>, Span)]) -> Result<Binding> {
        let is_self = callee == "self";
        let by_position = arguments.iter().take_while(|(name, _)| name.is_none()).count();
        if self.takes_heaps() && !is_self && by_position > 1 && by_position == arguments.len() {
            return Ok(Binding::Heaps);
        }
        let semicolon = self.semicolon.filter(|_| !is_self);
        let open = semicolon.unwrap_or(self.parameters.len());
        if by_position > open {
            return Err(self.too_many(callee, open, by_position).at(arguments[open].1));
        }
        let mut given: Vec<_> = (0..self.parameters.len()).map(|i| (i < by_position).then_some(i)).collect();
        for (index, (name, span)) in arguments.iter().enumerate().skip(by_position) {
            let place = self.place_of(callee, name.as_deref()).map_err(|fault| fault.at(*span))?;
            if given[place].replace(index).is_some() {
                let fault =
                    Fault::new(format!("the parameter `{}` is given twice", self.parameters[place].name));
                return Err(fault.at(*span).hint(format!("remove one of the two: {}", self.usage(callee))));
            }
        }
        if semicolon.is_some() && (1..open).contains(&by_position) {
            let names = self.parameters[..open].iter().map(|p| format!("`{}`", p.name)).collect::<Vec<_>>();
            let missing = &self.parameters[by_position].name;
            let fault = Fault::new(format!("the argument `{missing}` of `{callee}` is missing"));
            return Err(fault.hint(format!("give all of {} by position, or none", names.join(", "))));
        }
        let lacking =
            |&(p, given): &(&Parameter, &Option<usize>)| given.is_none() && (is_self || p.default.is_none());
        if let Some((missing, _)) = self.parameters.iter().zip(&given).find(lacking) {
            let fault = Fault::new(format!("the argument `{}` of `{callee}` is missing", missing.name));
            let rule = if is_self { "`self` must be given every parameter:" } else { "write" };
            return Err(fault.hint(format!("{rule} {}", self.usage(callee))));
        }
        Ok(Binding::Parameters(given))
    }

    pub fn takes_heaps(&self) -> bool {
        self.is_position
            && self.semicolon.is_none()
            && matches!(&self.parameters[..], [only] if only.kind == Kind::Nat)
    }

    pub fn is_all_defaults(&self) -> bool {
        self.parameters.iter().all(|parameter| parameter.default.is_some())
    }

    /// A call with the parameters' names in place of arguments.
    pub fn usage(&self, callee: &str) -> String {
        let open = self.semicolon.filter(|_| callee != "self").unwrap_or(usize::MAX);
        let spell = |(i, p): (usize, &Parameter)| {
            if i < open { p.name.to_string() } else { format!("{} = ...", p.name) }
        };
        format!(
            "`{callee}({})`",
            self.parameters.iter().enumerate().map(spell).collect::<Vec<_>>().join(", ")
        )
    }

    fn place_of(&self, callee: &str, name: Option<&str>) -> Result<usize> {
        let Some(name) = name else {
            let fault = Fault::new("an argument without a name follows one with a name");
            return Err(fault.hint("put the arguments that have names last"));
        };
        self.parameters.iter().position(|parameter| &*parameter.name == name).ok_or_else(|| {
            let hint = match nearest(name, self.parameters.iter().map(|parameter| &*parameter.name)) {
                Some(near) => format!("did you mean `{near}`?"),
                None => format!("write {}", self.usage(callee)),
            };
            Fault::new(format!("`{callee}` has no parameter `{name}`")).hint(hint)
        })
    }

    fn too_many(&self, callee: &str, open: usize, given: usize) -> Fault {
        let fault = Fault::new(format!("`{callee}` takes {}, not {given}", counted(open, "argument")));
        fault.label("one too many").hint(match self.parameters.get(open) {
            Some(named) => format!("`{}` is passed only by name: {}", named.name, self.usage(callee)),
            None if self.takes_heaps() && callee == "self" => {
                "`self` does not take several heaps; write `self(a) + self(b)`".to_owned()
            }
            None => format!("write {}", self.usage(callee)),
        })
    }
}
