//! The value of a position, from the values of its options.

use super::Play;

/// The KS value of a draw.
pub const ENDLESS: u64 = (1 << 63) - 1;

/// The least number from 0 up that is not among the values.
pub fn mex(values: &[u64]) -> u64 {
    let small = values.iter().fold(0u64, |seen, &value| seen | u64::from(value < 64) << (value & 63));
    if small != u64::MAX {
        return small.trailing_ones().into();
    }
    let mut seen = vec![false; values.len() + 1];
    for &value in values.iter().filter(|&&value| value < values.len() as u64) {
        seen[value as usize] = true;
    }
    seen.iter().take_while(|&&seen| seen).count() as u64
}

pub fn grundy(options: &[u64], play: Play) -> u64 {
    if options.is_empty() { u64::from(play == Play::Misere) } else { mex(options) }
}

/// Whether a position with this KS value or suspense is good for the player who moved to it.
#[inline]
pub fn is_good(length: u64, play: Play) -> bool {
    length != ENDLESS && length % 2 == u64::from(play == Play::Misere)
}

/// How a player likes an option with this KS value, best first: a quick win, a draw, a slow loss.
#[inline]
pub fn preference(ks: u64, play: Play) -> u64 {
    if is_good(ks, play) { ks } else { u64::MAX - ks }
}

/// The winner hurries, and the loser delays.
pub fn ks(options: &[u64], play: Play) -> u64 {
    let best = options.iter().copied().min_by_key(|&option| preference(option, play));
    best.map_or(0, |best| (best + 1).min(ENDLESS))
}

/// The winner delays, and the loser hurries.
pub fn suspense(options: &[u64], play: Play) -> u64 {
    let longest_win = options.iter().filter(|&&option| is_good(option, play)).max();
    longest_win.or(options.iter().min()).map_or(0, |best| best + 1)
}

/// The misère Grundy values with 0, 1, 2... copies of `nim(2)` added, as far as the last two
/// repeat for ever.
pub fn genus(options: &[&[u64]]) -> Vec<u64> {
    let column = |k: usize| {
        options
            .iter()
            .map(move |own| own[if k < own.len() { k } else { own.len() - 2 + (k - own.len()) % 2 }])
    };
    let settled = options.iter().map(|own| own.len()).max().unwrap_or(2);
    let mut values = vec![grundy(&column(0).collect::<Vec<_>>(), Play::Misere)];
    let repeats = |values: &[u64]| matches!(values, [.., a, _, b] if a == b);
    // A repeat proves nothing until every option has settled.
    while values.len() <= settled || !repeats(&values) {
        let last = values[values.len() - 1];
        values.push(mex(&column(values.len()).chain([last, last ^ 1]).collect::<Vec<_>>()));
    }
    while repeats(&values) {
        values.pop();
    }
    values
}

/// The foreclosed Grundy value, on which diminished compounds turn, is kept 2 higher, above these.
pub const HAS_ENDED: u64 = 0;
pub const CAN_END: u64 = 1;

pub fn foreclosed(options: &[u64], play: Play) -> u64 {
    match options {
        [] => HAS_ENDED,
        _ if play == Play::Normal && options.contains(&HAS_ENDED) => CAN_END,
        _ => 2 + mex(&options.iter().filter_map(|option| option.checked_sub(2)).collect::<Vec<_>>()),
    }
}

/// A tame position is kept as twice its Grundy value, plus 1 if it swaps; any other as this.
pub const WILD: u64 = ENDLESS;

pub fn tameness(options: &[u64]) -> u64 {
    if options.contains(&WILD) {
        return WILD;
    }
    let normal = mex(&options.iter().map(|option| option >> 1).collect::<Vec<_>>());
    let misere =
        grundy(&options.iter().map(|&option| misere_grundy(option)).collect::<Vec<_>>(), Play::Misere);
    match (normal, misere) {
        (0, 1) | (1, 0) => normal << 1 | 1,
        _ if normal == misere => normal << 1,
        _ => WILD,
    }
}

/// The misère Grundy value of a position with this tameness.
pub fn misere_grundy(tameness: u64) -> u64 {
    tameness >> 1 ^ tameness & 1
}

/// A tame game has the genus of a position of nim.
pub fn tame_genus(tameness: u64) -> Vec<u64> {
    let normal = tameness >> 1;
    if tameness & 1 == 1 { vec![normal ^ 1, normal ^ 2, normal] } else { vec![normal, normal ^ 2] }
}
