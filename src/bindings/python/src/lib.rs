//! The compiled part of the Python package. The classes that users see are in `python/kalmar`.

mod answer;
mod engine;
mod errors;
mod gauge;
mod inward;
mod outward;

/// How deeply collections may lie within each other. Python hashes and pickles them by recursion.
const MAX_DEPTH: usize = 200;

#[pyo3::pymodule]
mod _native {
    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::{
        answer::Answer,
        engine::{Engine, memory_limit},
        inward::Builtin,
    };

    #[pymodule_init]
    fn init(module: &Bound<'_, PyModule>) -> PyResult<()> {
        module.add("VERSION", env!("CARGO_PKG_VERSION"))?;
        module.add("HTML_STYLE", kalmar::HTML_STYLE)
    }
}
