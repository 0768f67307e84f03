//! The built-in games and functions that are written in Kalmar. Those without `##` help are private.

pub const SOURCE: &str = concat!(
    include_str!("heaps.kal"),
    "\n",
    include_str!("values.kal"),
    "\n",
    include_str!("lego.kal"),
    "\n",
    include_str!("boards.kal"),
    "\n",
    include_str!("graphs.kal"),
    "\n",
    include_str!("partizan.kal")
);

/// A line that uses a name of the library, whether that is written in Kalmar or in Rust.
pub fn example(name: &str) -> Option<&'static str> {
    include_str!("examples.txt").lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(": "))
}
