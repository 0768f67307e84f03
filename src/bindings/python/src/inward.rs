//! Python's values as Kalmar's.

use kalmar::{Given, Seal};
use pyo3::prelude::*;
use pyo3::types::{
    IntoPyDict, PyBool, PyDict, PyFloat, PyFrozenSet, PyInt, PyList, PyRange, PySet, PyString, PyTuple,
};

use crate::MAX_DEPTH;
use crate::errors::refusal;

/// The built-in of this name, whatever the user has defined.
#[pyclass(frozen, module = "kalmar._native")]
pub struct Builtin(String);

#[pymethods]
impl Builtin {
    #[new]
    fn new(name: String) -> Self {
        Self(name)
    }
}

/// The values may take so many bytes: a list that holds another many times over is spelt out.
pub fn named(values: &Bound<'_, PyDict>, room: u64) -> PyResult<Vec<(String, Given)>> {
    let mut reader = Reader { name: String::new(), room, count: 0 };
    let read = |(name, value): (Bound<'_, PyAny>, Bound<'_, PyAny>)| {
        reader.name = name.extract()?;
        Ok((reader.name.clone(), reader.read(&value, 0)?))
    };
    values.iter().map(read).collect()
}

struct Reader {
    name: String,
    room: u64,
    count: u32,
}

impl Reader {
    fn read(&mut self, value: &Bound<'_, PyAny>, depth: usize) -> PyResult<Given> {
        let py = value.py();
        self.spend(py, 2 * size_of::<Given>())?;
        if depth > MAX_DEPTH {
            let message = format!("`{}` holds itself, or is nested more than {MAX_DEPTH} deep", self.name);
            return Err(refusal(py, "ConversionError", &message, "pass a flatter value"));
        }
        Ok(if let Ok(truth) = value.cast::<PyBool>() {
            Given::Truth(truth.is_true())
        } else if value.is_instance_of::<PyInt>() {
            match value.extract() {
                Ok(small) => Given::Number(small),
                Err(_) => Given::BigNumber(self.bytes(value)?),
            }
        } else if let Ok(text) = value.cast::<PyString>() {
            let not_text = |_| self.refuse(value, "a string with a lone surrogate", "decode it as UTF-8");
            let text = text.to_str().map_err(not_text)?;
            self.spend(py, text.len())?;
            Given::Text(text.to_owned())
        } else if value.is_instance_of::<PyList>() || value.is_instance_of::<PyTuple>() {
            Given::List(self.items(value, depth)?)
        } else if value.is_instance_of::<PySet>() || value.is_instance_of::<PyFrozenSet>() {
            Given::Set(self.items(value, depth)?)
        } else if value.is_instance_of::<PyRange>() {
            range(value).map_or_else(|| self.items(value, depth).map(Given::List), Ok)?
        } else if let Ok(number) = value.cast::<PyFloat>() {
            if number.value() != f64::INFINITY {
                let hint = "Kalmar's numbers are exact: pass an int, a fractions.Fraction or math.inf";
                return Err(self.refuse(value, &format!("the float {:?}", number.value()), hint));
            }
            Given::Infinity
        } else {
            self.object(value, depth)?
        })
    }

    fn object(&mut self, value: &Bound<'_, PyAny>, depth: usize) -> PyResult<Given> {
        let py = value.py();
        let is_a = |module: &str, class: &str| value.is_instance(&py.import(module)?.getattr(class)?);
        Ok(if let Ok(builtin) = value.cast::<Builtin>() {
            Given::Builtin(builtin.get().0.clone())
        } else if value.is_instance_of::<PyDict>() || is_a("collections.abc", "Mapping")? {
            let pair = |key: PyResult<Bound<'_, PyAny>>| {
                let key = key?;
                Ok((self.read(&key, depth + 1)?, self.read(&value.get_item(key)?, depth + 1)?))
            };
            Given::Map(value.try_iter()?.map(pair).collect::<PyResult<_>>()?)
        } else if is_a("kalmar._values", "Sealed")? {
            let source: String = value.getattr("_source")?.extract()?;
            self.spend(py, source.len())?;
            Given::Sealed(source, Seal(value.getattr("_seal")?.extract()?))
        } else if is_a("kalmar._reports", "Report")? {
            return Err(self.refuse(
                value,
                "a report",
                "pass its fields, or keep it in the session with `let`",
            ));
        } else if value.get_type().hasattr("tolist")? && !is_time(value) {
            // NumPy's arrays and scalars, and those of pandas.
            self.read(&value.call_method0("tolist")?, depth + 1)?
        } else if is_a("numbers", "Rational")? && !is_time(value) {
            Given::Fraction(
                self.bytes(&value.getattr("numerator")?)?,
                self.bytes(&value.getattr("denominator")?)?,
            )
        } else if value.is_none() {
            return Err(self.refuse(
                value,
                "None",
                "Kalmar has no such value: leave it out, or pass one such as []",
            ));
        } else {
            let hint =
                "pass an int, Fraction, bool, str, list, tuple, range, set or dict, or what a session gave";
            return Err(self.refuse(value, &format!("an object of type {}", value.get_type().name()?), hint));
        })
    }

    fn items(&mut self, collection: &Bound<'_, PyAny>, depth: usize) -> PyResult<Vec<Given>> {
        collection.try_iter()?.map(|item| self.read(&item?, depth + 1)).collect()
    }

    /// Not by way of decimal digits, of which Python converts only 4,300.
    fn bytes(&mut self, whole: &Bound<'_, PyAny>) -> PyResult<Vec<u8>> {
        let (py, whole) = (whole.py(), whole.call_method0("__index__")?);
        let length = whole.call_method0("bit_length")?.extract::<usize>()? / 8 + 1;
        self.spend(py, length)?;
        whole
            .call_method("to_bytes", (length, "little"), Some(&[("signed", true)].into_py_dict(py)?))?
            .extract()
    }

    fn spend(&mut self, py: Python<'_>, bytes: usize) -> PyResult<()> {
        self.room = self.room.checked_sub(bytes as u64).ok_or_else(|| {
            let message = format!("`{}` is too large for the memory limit", self.name);
            refusal(py, "LimitError", &message, "pass a smaller value, or raise `max_memory`")
        })?;
        self.count = self.count.wrapping_add(1);
        if self.count.is_multiple_of(1 << 12) { py.check_signals() } else { Ok(()) }
    }

    fn refuse(&self, value: &Bound<'_, PyAny>, what: &str, hint: &str) -> PyErr {
        refusal(
            value.py(),
            "ConversionError",
            &format!("cannot pass {what}, in the value of `{}`", self.name),
            hint,
        )
    }
}

/// NumPy's dates and durations would come as bare numbers.
fn is_time(value: &Bound<'_, PyAny>) -> bool {
    let kind = value.getattr("dtype").and_then(|dtype| dtype.getattr("kind")?.extract::<char>());
    matches!(kind, Ok('M' | 'm'))
}

/// `None` unless it stays within 64 bits.
fn range(range: &Bound<'_, PyAny>) -> Option<Given> {
    let [first, step, stop] =
        ["start", "step", "stop"].map(|name| range.getattr(name).ok()?.extract::<i64>().ok());
    stop?.checked_sub(first?)?;
    Some(Given::Range { first: first?, step: step?, count: range.len().ok()?.try_into().ok()? })
}
