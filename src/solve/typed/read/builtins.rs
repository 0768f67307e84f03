//! Built-ins. Those that moves are made of have typed code; for the others the evaluator is asked.

use super::functions::call;
use super::reader::{Halt, Reader, Reading, unfit};
use crate::diagnostic::Cause;
use crate::ir::{self, Argument, Builtin, Class};
use crate::solve::typed::store::{FLIP, Fail, MIRROR, TRANSPOSE, len, need};
use crate::solve::typed::term::{Op, Symbol, Term, Typed};
use crate::solve::typed::types::Type;
use crate::value::Value;

/// The arguments of a call, by their parameters.
type Given = [Option<Symbol>];

impl Reader<'_, '_> {
    pub fn builtin(&mut self, builtin: Builtin, arguments: &[Argument]) -> Reading<Typed> {
        match builtin.class() {
            _ if builtin == Builtin::Error => return Err(Halt::Fails),
            Class::Fold(_) if arguments.iter().all(|argument| argument.name.is_none()) => {
                return self.fold(builtin, arguments);
            }
            Class::Question(_) => return unfit("asks for the value of a position"),
            Class::Reading | Class::Report(_) => return unfit("reads a file or makes a report"),
            Class::Arithmetic | Class::Fold(_) | Class::Function | Class::Enumeration => {}
        }
        let given = self.given(builtin.name(), builtin.signature(), arguments)?;
        if builtin.class() == Class::Arithmetic {
            let (a, b) = (self.argument(&given, 0, &Type::Number)?, self.argument(&given, 1, &Type::Number)?);
            let ty = if builtin.result() == ir::Type::Truth { Type::Truth } else { Type::Number };
            return Ok(Term::op(Op::Builtin(builtin), a, b).typed(ty));
        }
        let first = match (builtin, &given[..]) {
            (Builtin::Get, [Some(Symbol::Known(Value::Map(map))), Some(key), Some(default)]) => {
                let (key, default) = (self.typed(key.clone())?, self.typed(default.clone())?);
                return self.look_up(*map, key, default);
            }
            (Builtin::Components, [Some(Symbol::Known(graph)), Some(vertices)]) => {
                return self.components(*graph, vertices.clone());
            }
            (_, [Some(first), ..]) => self.typed(first.clone())?,
            _ => return unfit("has no typed code"),
        };
        let own = match first.ty {
            Type::Board => self.on_board(builtin, first.term.clone(), &given)?,
            _ => self.on_collection(builtin, first.clone(), &given)?,
        };
        match (own, result_type(builtin, &first.ty)) {
            (Some(own), _) => Ok(own),
            (None, Some(mut ty)) => {
                if let (Builtin::Canonical, [_, Some(colours)]) = (builtin, &given[..]) {
                    let colours = self.typed(colours.clone()).and_then(|colours| self.sequence(colours))?;
                    ty = Type::Tuple(vec![ty, colours.ty]);
                }
                Ok(call(Value::Builtin(builtin), builtin.signature(), given, ty))
            }
            (None, None) => unfit("has no typed code"),
        }
    }

    /// An argument that is left out is 0, or false.
    fn argument(&mut self, given: &Given, index: usize, ty: &Type) -> Reading<Term> {
        let Some(Some(symbol)) = given.get(index) else { return Ok(Term::FALSE) };
        self.typed(symbol.clone()).and_then(|typed| self.convert(typed, ty))
    }

    fn required(&mut self, given: &Given, index: usize) -> Reading<Typed> {
        self.typed(given[index].clone().ok_or(Halt::Fails)?)
    }

    fn on_collection(&mut self, builtin: Builtin, first: Typed, given: &Given) -> Reading<Option<Typed>> {
        Ok(Some(match builtin {
            Builtin::Len => match &first.ty {
                ty if ty.is_bits() => Term::apply([first.term], |store, [set]| Ok(store.count(set))),
                Type::Tuple(_) => Term::unary(Op::Len, first.term),
                _ => Term::unary(Op::Len, self.items(first)?.0),
            }
            .typed(Type::Number),
            Builtin::Reverse => {
                let Typed { term, ty } = self.sequence(first)?;
                Term::apply([term], |store, [list]| store.reverse(list)).typed(ty)
            }
            Builtin::Without => {
                let (Typed { term, ty }, index) =
                    (self.sequence(first)?, self.argument(given, 1, &Type::Number)?);
                Term::apply([term, index], |store, [list, index]| store.without(list, index)).typed(ty)
            }
            Builtin::Put => {
                let (list, index) = (self.sequence(first)?, self.argument(given, 1, &Type::Number)?);
                let (item, list, ty) = match list.ty {
                    Type::Text => (self.argument(given, 2, &Type::Letter)?, list.term, Type::Text),
                    _ => {
                        let (item, list, ty) =
                            self.required(given, 2).and_then(|item| self.sought(item, list))?;
                        (item, list, ty.list())
                    }
                };
                Term::apply([list, index, item], |store, [list, index, item]| store.put(list, index, item))
                    .typed(ty)
            }
            Builtin::Split | Builtin::Index => {
                let (list, item) = (self.sequence(first)?, self.required(given, 1)?);
                let is_text = list.ty == Type::Text;
                if is_text && item.ty != Type::Letter {
                    return Ok(None);
                }
                let (item, list, ty) = self.sought(item, list)?;
                let parts = if is_text { Type::Text } else { ty.clone().list() }.list();
                match builtin {
                    Builtin::Split => {
                        Term::apply([list, item], move |store, [list, item]| store.split(list, item, &ty))
                            .typed(parts)
                    }
                    _ => Term::apply([list, item], move |store, [list, item]| {
                        store.find(list, item, &ty).ok_or(Fail)
                    })
                    .typed(Type::Number),
                }
            }
            Builtin::StartsWith | Builtin::EndsWith => {
                let (whole, part) =
                    (self.sequence(first)?, self.required(given, 1).and_then(|part| self.sequence(part))?);
                let (whole, part, ty) = self.unite(whole, part)?;
                let has = if builtin == Builtin::StartsWith { <[_]>::starts_with } else { <[_]>::ends_with };
                if !ty.part(0).is_word() {
                    return Ok(None);
                }
                let test = Term::apply([whole, part], move |store, [whole, part]| {
                    store.work += len(part) as u64 / 8;
                    Ok(has(store.items(whole), store.items(part)).into())
                });
                test.typed(Type::Truth)
            }
            Builtin::Ord if first.ty == Type::Letter => first.term.typed(Type::Number),
            _ => return Ok(None),
        }))
    }

    fn on_board(&mut self, builtin: Builtin, board: Term, given: &Given) -> Reading<Option<Typed>> {
        let (cells, boards) = (Type::Pair.list(), Type::Board.list());
        let image =
            |board, symmetry| Term::apply([board], move |store, [board]| store.image(board, symmetry));
        Ok(Some(match builtin {
            Builtin::Cells => {
                let (letter, is_given) = (self.argument(given, 1, &Type::Letter)?, given[1].is_some());
                Term::apply([board, letter], move |store, [board, letter]| {
                    store.cells(board, is_given.then_some(letter))
                })
                .typed(cells)
            }
            Builtin::Neighbours => {
                let operands =
                    [board, self.argument(given, 1, &Type::Pair)?, self.argument(given, 2, &Type::Truth)?];
                Term::apply(operands, |store, [board, cell, diagonal]| {
                    store.neighbours(board, cell, diagonal)
                })
                .typed(cells)
            }
            Builtin::Ray => {
                let operands =
                    [board, self.argument(given, 1, &Type::Pair)?, self.argument(given, 2, &Type::Pair)?];
                Term::apply(operands, |store, [board, cell, step]| store.ray(board, cell, step)).typed(cells)
            }
            Builtin::Put => {
                let (place, letter) = (self.required(given, 1)?, self.argument(given, 2, &Type::Letter)?);
                match place.ty.list_item() {
                    Some(Type::Number) => {
                        let operands = [board, self.convert(place, &Type::Pair)?, letter];
                        Term::apply(operands, |store, [board, cell, letter]| {
                            store.put_cell(board, cell, letter)
                        })
                    }
                    _ => {
                        let (list, item) = self.items(place)?;
                        let operands = [board, self.convert(list.typed(item.list()), &cells)?, letter];
                        Term::apply(operands, |store, [board, cells, letter]| {
                            store.put_cells(board, cells, letter)
                        })
                    }
                }
                .typed(Type::Board)
            }
            Builtin::Replace => {
                let operands =
                    [board, self.argument(given, 1, &Type::Letter)?, self.argument(given, 2, &Type::Letter)?];
                Term::apply(operands, |store, [board, old, new]| store.replace_letter(board, old, new))
                    .typed(Type::Board)
            }
            Builtin::Trim => Term::apply([board], |store, [board]| store.trim(board)).typed(Type::Board),
            Builtin::Regions => {
                let operands = [board, self.argument(given, 1, &Type::Truth)?];
                Term::apply(operands, |store, [board, diagonal]| store.regions(board, diagonal)).typed(boards)
            }
            Builtin::Mirror => image(board, MIRROR).typed(Type::Board),
            Builtin::Flip => image(board, FLIP).typed(Type::Board),
            Builtin::Transpose => image(board, TRANSPOSE).typed(Type::Board),
            Builtin::Symmetries => {
                Term::apply([board], |store, [board]| store.symmetries(board)).typed(boards)
            }
            _ => return Ok(None),
        }))
    }

    /// Within a constant graph, which the evaluator checks once.
    fn components(&mut self, graph: Value, vertices: Symbol) -> Reading<Typed> {
        let given = vec![("graph".into(), graph), ("vertices".into(), Value::Bits(0))];
        match self.solving.lend(|ev, oracle| ev.call_with(oracle, Value::Builtin(Builtin::Components), given))
        {
            Err(fault) if fault.cause() == Cause::Error => return Err(Halt::Fails),
            checked => checked?,
        };
        let (graph, parts) = (self.typed(Symbol::Known(graph))?, Type::Number.set().list());
        let vertices = self.typed(vertices).and_then(|vertices| self.set_of(vertices))?;
        let operands = [self.convert(graph, &parts)?, self.convert(vertices, parts.part(0))?];
        let term = Term::apply(operands, |store, [graph, vertices]| {
            need(!store.has_negative(vertices)).and_then(|()| store.components(graph, vertices))
        });
        Ok(term.typed(parts))
    }
}

/// The type of the result, from that of the first argument.
fn result_type(builtin: Builtin, first: &Type) -> Option<Type> {
    use Builtin::*;
    let (numbers, graph) = (Type::Number.list(), Type::Number.set().list());
    let item = || {
        first
            .list_item()
            .unwrap_or_else(|| if *first == Type::Letter { first } else { first.part(0) }.clone())
    };
    let like_first = || if let Type::Letter | Type::Text = first { Type::Text } else { item().list() };
    Some(match (builtin, builtin.result()) {
        (_, ir::Type::Int | ir::Type::Whole | ir::Type::Number) => Type::Number,
        (_, ir::Type::Truth) => Type::Truth,
        (Chr, _) => Type::Letter,
        (_, ir::Type::Text) => Type::Text,
        (Primes | Divisors | Digits | ContinuedFraction, _) => numbers,
        (Partitions | Compositions, _) => numbers.list(),
        (Subsets | Tuples | Multisets | Permutations, _) => item().list().list(),
        (Rotations | Split, _) => like_first().list(),
        (Board, _) => Type::Board,
        (Replace, _) => Type::Text,
        (Rows, _) => Type::Text.list(),
        (Sort, _) => item().list(),
        (Min | Max, _) => item(),
        (Graph | WithoutEdge | Induced | Complement | LineGraph | BoxProduct | Canonical | Components, _) => {
            graph
        }
        (ConnectedParts, _) => graph.list(),
        (Edges, _) => Type::Pair.list(),
        _ => return None,
    })
}
