//! What the user may set in `initializationOptions`.

use std::time::Duration;

use kalmar::machine;
use serde_json::Value;

use crate::options::Options;

#[derive(Clone, Copy)]
pub struct Settings {
    pub values: Values,
    /// For one statement, and for one run of a whole file.
    pub timeout: Duration,
    pub file_timeout: Duration,
    pub max_memory: u64,
}

/// How the values of a saved file are shown.
#[derive(Clone, Copy, PartialEq)]
pub enum Values {
    Hints,
    /// Also as diagnostics, for an editor that cannot be told of new hints.
    Diagnostics,
    Off,
}

impl Settings {
    pub fn new(options: &Options) -> Self {
        Self {
            values: Values::Diagnostics,
            timeout: options.timeout.unwrap_or(Duration::from_secs(5)),
            file_timeout: Duration::from_secs(60),
            max_memory: options.max_memory.unwrap_or_else(|| machine::default_memory().min(1 << 30)),
        }
    }

    /// A value that is refused leaves the setting as it was.
    pub fn set(&mut self, name: &str, value: &Value) -> Result<(), &'static str> {
        let seconds = value.as_f64().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
        let seconds = seconds.filter(|own| !own.is_zero()).ok_or("give a number of seconds above 0");
        match (name, value.as_str()) {
            _ if value.is_null() => {}
            ("timeout", _) => self.timeout = seconds?,
            ("fileTimeout", _) => self.file_timeout = seconds?,
            ("maxMemory", text) => self.max_memory = machine::parse_size(text.unwrap_or(&value.to_string()))?,
            ("values", Some("hints")) => self.values = Values::Hints,
            ("values", Some("diagnostics")) => self.values = Values::Diagnostics,
            ("values", Some("off")) => self.values = Values::Off,
            ("values", _) => return Err("give \"hints\", \"diagnostics\" or \"off\""),
            _ => return Err("the options are values, timeout, fileTimeout and maxMemory"),
        }
        Ok(())
    }
}
