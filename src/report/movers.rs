//! Who has moves, in a game of either kind.

use crate::diagnostic::Result;
use crate::eval::Movers;
use crate::limits::with_stack;
use crate::solve::Solving;
use crate::theory::Player;
use crate::value::Value;

/// Players who between them have all the moves of these positions. Unless one is partizan, Left alone does.
pub fn movers(solving: &Solving, positions: &[Value]) -> &'static [Player] {
    let is_partizan = positions.iter().any(|&position| solving.heap.is_partizan(position));
    if is_partizan { &Player::BOTH } else { &[Player::Left] }
}

/// Whether the player has no move.
pub fn is_stuck(solving: &mut Solving, position: Value, player: Player) -> Result<bool> {
    if !solving.heap.is_partizan(position) {
        return solving.has_ended(position);
    }
    if position.is_sum() {
        for copies in solving.heap.components(position) {
            if !with_stack(|| is_stuck(solving, copies.piece, player))? {
                return Ok(false);
            }
        }
        return Ok(true);
    }
    let mut has_none = true;
    solving.each_option_of(position, Movers::Only(player), |_, _| {
        has_none = false;
        Ok(false)
    })?;
    Ok(has_none)
}
