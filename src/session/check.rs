//! Runs a `check`, and words its success.

use crate::diagnostic::{Diagnostic, Fault, Result, Span, counted};
use crate::eval::no_binding;
use crate::ir::{Builtin, Clause, Expr, ExprKind, Pattern};
use crate::solve::{Decision, Solving};
use crate::value::Value;

/// What a `check` has come to.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Verdict {
    /// It holds for so many bindings of its clauses. A check without clauses has one.
    Passed(u64),
    /// It holds for all the bindings of clauses that never end.
    Proved,
    /// It does not hold.
    Failed(Diagnostic),
}

/// The verdict and the remark if it holds, or else the failure.
pub fn run(
    solving: &mut Solving,
    test: &Expr,
    clauses: &[Clause],
    frame: usize,
    span: Span,
) -> Result<Result<(Verdict, String), Fault>> {
    let (inner, all) = opened(solving, test, clauses);
    if all.iter().any(|clause| solving.definitions.is_endless(clause)) {
        return match solving.check_all(inner, &all, frame, span)? {
            Decision::Proved if clauses.len() < all.len() => {
                Ok(Ok((Verdict::Proved, format!("proved: {}", solving.quote(span)))))
            }
            Decision::Proved => Ok(Ok((Verdict::Proved, theorem(solving, test, clauses, span)))),
            Decision::Failed(failure) => Ok(Err(failure.fault)),
            Decision::Undecided(limit, _) => Err(limit),
        };
    }
    let (frame, mut passed) = (vec![Value::Nothing; frame], 0);
    Ok(match solving.lend(|ev, oracle| ev.first_failure(oracle, test, clauses, &frame, &mut passed))? {
        Some(failure) => Err(failure.fault),
        None if passed == 0 => Err(no_binding(span)),
        None if clauses.is_empty() => Ok((Verdict::Passed(1), format!("ok: {}", solving.quote(span)))),
        None => Ok((
            Verdict::Passed(passed),
            format!("ok: {}  ({})", solving.quote(span), counted(passed, "case")),
        )),
    })
}

/// `check all(TEST CLAUSES)` says the same as `check TEST CLAUSES`.
fn opened<'a>(solving: &Solving, test: &'a Expr, outer: &[Clause]) -> (&'a Expr, Vec<Clause>) {
    if let ExprKind::Call { callee, arguments } = &test.kind
        && solving.definitions.program.builtin(callee) == Some(Builtin::All)
        && let [only] = &arguments[..]
        && let ExprKind::Comprehension { item, clauses } = &only.value.kind
        && clauses.iter().any(|clause| solving.definitions.is_endless(clause))
    {
        return (item, [outer, clauses].concat());
    }
    (test, outer.to_vec())
}

/// Where the clauses are just endless ranges, they read as a paper has them.
fn theorem(solving: &Solving, test: &Expr, clauses: &[Clause], span: Span) -> String {
    let bound = |clause: &Clause| match clause {
        Clause::For(Pattern::Name(_, name), Expr { kind: ExprKind::Range { from, step: None, .. }, .. })
            if solving.definitions.is_endless(clause) =>
        {
            Some(format!("{name} >= {}", solving.quote(from.span)))
        }
        _ => None,
    };
    match clauses.iter().map(bound).collect::<Option<Vec<_>>>() {
        Some(bounds) => format!("proved: check {} for all {}", solving.quote(test.span), bounds.join(", ")),
        None => format!("proved: {}", solving.quote(span)),
    }
}
