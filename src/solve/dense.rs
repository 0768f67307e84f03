//! Tables for rules over numbers.

use super::{Measure, Solver};
use crate::diagnostic::Result;
use crate::theory::Play;
use crate::value::{RulesetId, Value};

#[derive(Default)]
pub struct Dense;

impl Dense {
    pub fn recall(&mut self, _: RulesetId, _: &[Value], _: Measure) -> Option<u64> {
        None
    }
}

impl Solver {
    pub(super) fn dense_entry(&mut self, _: RulesetId, _: Value, _: Measure) -> Result<Option<u64>> {
        Ok(None)
    }

    pub(super) fn dense_value(&mut self, _: RulesetId, _: &[i64], _: Measure) -> Result<Option<u64>> {
        Ok(None)
    }

    pub(super) fn promising_options(
        &mut self,
        _: Value,
        _: Value,
        _: Play,
        _: usize,
    ) -> Result<Option<Vec<Value>>> {
        Ok(None)
    }
}
