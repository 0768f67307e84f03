//! How long the language server takes from a keystroke to the problems.

use std::process::Child;
use std::time::{Duration, Instant};

use crate::client::Client;

/// Ten lines, with `@` for a number.
const BLOCK: &str = "\
## Take from one of two heaps, or split the first.
game heaps@(most)(a, b) where a <= 100, b <= 100 {
  move self(a - k, b) for k in 1..most if allowed(k, @)
  move self(k, 0) + self(a - k, b) for k in 1..<a with rest = a - k if rest != k
}
fn score@(n) = sum(grundy(heaps@(3)(k, n - k)) for k in 0..n)
let sizes@ = [score@(n) for n in 0..9 if n % 2 == 0]
check good(heaps@(2)(n, n)) == allowed(n, len(sizes@)) for n in 0..20
max(sizes@) + 1

";

/// The median wait, how the last problem starts, and the server, whose input has ended.
pub fn measure(lines: usize, renames: bool) -> (Duration, String, Child) {
    let blocks = (0..lines / 10).map(|number| BLOCK.replace('@', &number.to_string()));
    let text = format!("fn allowed(k, n) = k != n\n{}", blocks.collect::<String>());
    let mut client = Client::start(&[]);
    client.open("long.kal", &text);
    assert!(client.diagnostics("long.kal").is_empty());
    let (line, start, keys) = match renames {
        true => (0, "fn allowed".len(), "_or_not"),
        false => (lines as u32 / 20 * 10, 0, "table(grundy(heaps0(2)(n, 1)) for n in sises0)"),
    };
    let (mut waits, mut problem) = (vec![], String::new());
    for (column, key) in (start as u32..).zip(keys.chars()) {
        let pressed = Instant::now();
        client.edit("long.kal", [line, column, line, column], &key.to_string());
        let message = client.wait_for(|message| message["params"]["version"].as_i64() > Some(0));
        waits.push(pressed.elapsed());
        problem = message["params"]["diagnostics"][0]["message"].as_str().unwrap_or_default().to_owned();
    }
    waits.sort();
    drop(client.server.stdin.take());
    (waits[waits.len() / 2], problem.split(" `").next().unwrap_or_default().to_owned(), client.server)
}
