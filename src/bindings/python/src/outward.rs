//! Kalmar's values as Python's.

use dashu_int::IBig;
use kalmar::{Answer, Data};
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyBytes, PyDict, PyFrozenSet, PyInt, PyList, PyTuple};

use crate::MAX_DEPTH;
use crate::errors::refusal;

/// Positions and their like ask `session` about themselves.
pub fn value<'py>(answer: &Answer, session: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
    let py = session.py();
    let (values, reports) = (py.import("kalmar._values")?, py.import("kalmar._reports")?);
    Writer { answer, session, values, reports, count: 0 }.write(answer.data(), false, 0)
}

struct Writer<'a, 'py> {
    answer: &'a Answer,
    session: &'a Bound<'py, PyAny>,
    values: Bound<'py, PyModule>,
    reports: Bound<'py, PyModule>,
    count: u32,
}

impl<'py> Writer<'_, 'py> {
    /// What lies within a key, or within an item of a set, must have a hash.
    fn write(&mut self, data: Data<'_>, is_key: bool, depth: usize) -> PyResult<Bound<'py, PyAny>> {
        let py = self.session.py();
        self.count = self.count.wrapping_add(1);
        if self.count.is_multiple_of(1 << 12) {
            py.check_signals()?;
        }
        if depth > MAX_DEPTH {
            let message = format!("the result is nested more than {MAX_DEPTH} deep");
            return Err(refusal(py, "ConversionError", &message, "ask for a part of it, or `print` it"));
        }
        match data {
            Data::Nothing => Ok(py.None().into_bound(py)),
            Data::Number(number) => number.into_bound_py_any(py),
            Data::BigNumber(digits) => whole(py, digits),
            Data::Fraction(source) => {
                let (above, below) = source.split_once('/').unwrap_or((source, "1"));
                py.import("fractions")?.call_method1("Fraction", (whole(py, above)?, whole(py, below)?))
            }
            Data::Infinity => f64::INFINITY.into_bound_py_any(py),
            Data::Truth(truth) => truth.into_bound_py_any(py),
            Data::Text(text) => text.into_bound_py_any(py),
            Data::List(items) => {
                let items =
                    items.map(|item| self.write(item, is_key, depth + 1)).collect::<PyResult<Vec<_>>>()?;
                Ok(if is_key {
                    PyTuple::new(py, items)?.into_any()
                } else {
                    PyList::new(py, items)?.into_any()
                })
            }
            Data::Set(items) => {
                let items =
                    items.map(|item| self.write(item, true, depth + 1)).collect::<PyResult<Vec<_>>>()?;
                complete(PyFrozenSet::new(py, &items)?.into_any(), items.len())
            }
            Data::Map(pairs) => {
                let (map, mut count) = (PyDict::new(py), 0);
                for (key, value) in pairs {
                    map.set_item(self.write(key, true, depth + 1)?, self.write(value, is_key, depth + 1)?)?;
                    count += 1;
                }
                let map = complete(map.into_any(), count)?;
                if is_key { self.values.call_method1("FrozenDict", (map,)) } else { Ok(map) }
            }
            Data::Form(source) => self.sealed("Form", source),
            Data::Board(source) => self.sealed("Board", source),
            Data::Position(source) => self.sealed("Position", source),
            Data::Ruleset(source) => self.sealed("Ruleset", source),
            Data::Function(source) => self.sealed("Function", source),
            Data::Record(fields) => {
                let record = PyDict::new(py);
                for (name, field) in fields {
                    record.set_item(name, self.write(field, false, depth + 1)?)?;
                }
                self.reports.call_method1("of_fields", (record,))
            }
            other => {
                Err(refusal(py, "ConversionError", &format!("{other} has no form in Python"), "`print` it"))
            }
        }
    }

    fn sealed(&self, class: &str, source: &str) -> PyResult<Bound<'py, PyAny>> {
        self.values
            .call_method1(class, (source, self.answer.seal(source).map_or(0, |seal| seal.0), self.session))
    }
}

/// Refuses a set or map that has lost an item.
fn complete(collection: Bound<'_, PyAny>, count: usize) -> PyResult<Bound<'_, PyAny>> {
    if collection.len()? == count {
        return Ok(collection);
    }
    let message = "two items of a set, or keys of a map, are equal in Python, as 1 and True are";
    Err(refusal(collection.py(), "ConversionError", message, "ask for a list, as in `[x for x in items]`"))
}

/// Not by Python's own reading of digits, which stops at 4,300.
fn whole<'py>(py: Python<'py>, digits: &str) -> PyResult<Bound<'py, PyAny>> {
    let number: IBig =
        digits.parse().map_err(|_| PyValueError::new_err("a number has other signs than digits"))?;
    let (bytes, signed) = (PyBytes::new(py, &number.to_le_bytes()), [("signed", true)].into_py_dict(py)?);
    py.get_type::<PyInt>().call_method("from_bytes", (bytes, "little"), Some(&signed))
}
