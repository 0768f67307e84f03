//! The text, HTML and files of a result, each made when it is asked for.

use kalmar::{Block, FileFormat};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::errors::exception;

#[pyclass(frozen, module = "kalmar._native")]
pub struct Answer(pub kalmar::Answer);

#[pymethods]
impl Answer {
    fn text(&self, py: Python<'_>) -> String {
        py.detach(|| self.0.to_string())
    }

    fn html(&self, py: Python<'_>) -> String {
        py.detach(|| self.0.html())
    }

    /// Whether HTML would add nothing to its text.
    fn is_plain(&self) -> bool {
        let document = self.0.document();
        let is_bare = |block: &Block| matches!(block, Block::Verbatim(text) if text.0.iter().all(|stretch| stretch.ink.is_none()));
        document.appendix.is_none() && document.body.iter().all(is_bare)
    }

    fn formats(&self) -> Vec<&'static str> {
        self.0.formats().into_iter().map(name).collect()
    }

    fn render(&self, py: Python<'_>, format: &str) -> PyResult<Vec<u8>> {
        let Some(format) = self.0.formats().into_iter().find(|&own| name(own) == format) else {
            let offered = self.formats().join(", ");
            return Err(PyValueError::new_err(format!(
                "this report has no format {format:?}: it has {offered}"
            )));
        };
        py.detach(|| self.0.render(format)).map_err(|diagnostic| exception(py, &diagnostic))
    }
}

fn name(format: FileFormat) -> &'static str {
    match format {
        FileFormat::BFile => "bfile",
        FileFormat::Walnut => "walnut",
        _ => format.extension().unwrap_or("text"),
    }
}
