//! Numbers as other languages write them.

use super::Step;
use crate::syntax::excerpt;
use crate::syntax::tokens::{Token, TokenKind};

const NO_FLOATS: &str = "there are no floats: every number is whole";

pub(super) fn step(token: &Token) -> Option<Step> {
    let text = token.text;
    let (digits, rest) = text.split_at(text.find(|c: char| !c.is_ascii_digit() && c != '_')?);
    if token.kind != TokenKind::Number {
        return None;
    }
    let in_base = |prefix, base| {
        u64::from_str_radix(&text.to_lowercase().strip_prefix(prefix)?.replace('_', ""), base).ok()
    };
    let exponent = rest.strip_prefix(['e', 'E']).and_then(|exponent| exponent.parse::<u8>().ok());
    let mut advice = None;
    let (message, replacement) = if let Some(number) =
        in_base("0x", 16).or(in_base("0b", 2)).or(in_base("0o", 8))
    {
        ("numbers are written in decimal", Some(number.to_string()))
    } else if let Some(exponent) = exponent {
        let zeros = "0".repeat(exponent.into());
        (NO_FLOATS, Some(grouped(&format!("{}{zeros}", digits.replace('_', "")))))
    } else if let Some(fraction) = rest.strip_prefix('.') {
        advice = Some(format!(
            "scale to whole numbers, and divide last with `//`; an octal code is a text, in quotes: `\"{}\"`",
            excerpt(text)
        ));
        (NO_FLOATS, fraction.bytes().all(|digit| digit == b'0').then(|| digits.to_owned()))
    } else if matches!(
        rest,
        "L" | "LL" | "ll" | "UL" | "ULL" | "ull" | "i32" | "i64" | "u32" | "u64" | "usize"
    ) {
        ("a number has no suffix: all have 64 bits", Some(digits.to_owned()))
    } else {
        ("a product needs `*`, and a name cannot start with a digit", Some(format!("{digits} * {rest}")))
    };
    let (place, bytes) = (token.bytes(), token.bytes());
    Some(Step { message: message.into(), advice, place, bytes, replacement })
}

/// `1_000_000`.
fn grouped(digits: &str) -> String {
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    groups.join("_")
}
