//! What the fuzz targets share.

#[path = "../suite/bounded.rs"]
pub mod bounded;
#[path = "../suite/programs.rs"]
pub mod programs;
