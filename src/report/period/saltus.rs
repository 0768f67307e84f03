//! Values of partizan games that repeat but for a saltus, which is a value too.

use super::found::Found;
use crate::diagnostic::Result;
use crate::report::appraisal::kept_value;
use crate::solve::Solving;
use crate::theory::partizan::Short;
use crate::theory::period::{Period, Saltus};
use crate::value::Value;

/// They do so just where the steps from each value to the next repeat. `None` also if some value is no game's.
pub fn among_forms(solving: &mut Solving, first: i64, values: &[Value]) -> Result<Option<Found>> {
    let shorts =
        values.iter().map(|&value| solving.heap.as_short(value)).collect::<Result<Option<Vec<_>>>>()?;
    let Some(shorts) = shorts else { return Ok(None) };
    let steps = shorts.windows(2).map(|pair| Ok(difference(solving, pair[1], pair[0])?.0.into()));
    let steps = steps.collect::<Result<Vec<i64>>>()?;
    let Some(Period { period, preperiod, .. }) = Period::find(&steps, Saltus::Zero, &mut solving.limits)?
    else {
        return Ok(None);
    };
    let saltus = difference(solving, shorts[preperiod + period], shorts[preperiod])?;
    let (mut carried, mut exceptions) = (shorts.clone(), vec![]);
    for place in (0..preperiod).rev() {
        carried[place] = difference(solving, carried[place + period], saltus)?;
        exceptions.extend((carried[place] != shorts[place]).then(|| (first + place as i64, values[place])));
    }
    exceptions.reverse();
    Ok(Some(Found {
        period: Value::Int(period as i64),
        preperiod: Value::Int(first + preperiod as i64),
        saltus: kept_value(solving, saltus)?,
        block: Some(values[preperiod..][..period].to_vec()),
        exceptions: Some(exceptions),
    }))
}

fn difference(solving: &mut Solving, g: Short, h: Short) -> Result<Short> {
    let ev = &mut **solving;
    ev.heap.shorts.subtract(g, h, &mut ev.limits)
}
