//! Whether what a player typed names a position.

/// Spaces, the order of the pieces, `as`, and the ruleset's name may be left out: `7 + 3` and
/// `grundys(3)+grundys(7)` both name `grundys(3) + grundys(7)`, and `2, 5` names `wythoff(2, 5)`.
pub fn names(typed: &str, source: &str) -> bool {
    let mut left = pieces(source);
    let is_found = |typed: &String| {
        let fits = |piece: &String| {
            let arguments = arguments(piece);
            piece == typed || arguments == typed || arguments == format!("({typed})")
        };
        left.iter().position(fits).map(|place| left.remove(place)).is_some()
    };
    pieces(typed).iter().all(is_found) && left.is_empty()
}

fn pieces(source: &str) -> Vec<String> {
    let source = source
        .strip_prefix('(')
        .and_then(|rest| rest.rsplit_once(") as "))
        .map_or(source, |(inner, _)| inner);
    let source = source.replace('∨', " v ").replace('∧', "^");
    let (mut pieces, mut depth) = (vec![String::new()], 0);
    for (index, letter) in source.char_indices() {
        let is_word = |other: Option<char>| other.is_some_and(|other| other.is_alphabetic() || other == '_');
        let stands_alone =
            !is_word(source[..index].chars().next_back()) && !is_word(source[index..].chars().nth(1));
        depth += i32::from("([{".contains(letter)) - i32::from(")]}".contains(letter));
        match (letter, pieces.last_mut()) {
            (' ', _) if depth == 0 && source[index..].starts_with(" as ") => break,
            ('+' | '^' | 'v', _) if depth == 0 && (letter != 'v' || stands_alone) => {
                pieces.push(String::new())
            }
            (_, Some(piece)) if !letter.is_whitespace() => piece.push(letter),
            _ => {}
        }
    }
    pieces
}

/// The last pair of brackets, with what is between them.
fn arguments(call: &str) -> &str {
    let mut depth = 0;
    let opens = |&(_, letter): &(usize, char)| {
        depth += i32::from(letter == ')') - i32::from(letter == '(');
        depth == 0
    };
    call.char_indices().rev().find(opens).map_or(call, |(index, _)| &call[index..])
}

#[cfg(test)]
mod tests {
    use super::names;

    #[test]
    fn a_position_may_be_typed_in_short() {
        assert!(names("7+3", "grundys(3) + grundys(7)"));
        assert!(names("(2,1)v(1, 1)", "lego(s)(1, 1) v lego(s)(2, 1)"));
        assert!(names("2, 5", "wythoff(2, 5)"));
        assert!(names("vase(2) v 3", "(vase(2) v vase(3)) as selective"));
        assert!(!names("5, 2", "wythoff(2, 5)"));
        assert!(!names("3 + 3", "nim(3) + nim(7)"));
        assert!(!names("3", "nim(3) + nim(7)"));
        assert!(!names("kayles(3)", "nim(3)"));
    }
}
