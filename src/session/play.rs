//! A match at a position that is given as source.

use super::{Purpose, Session, Tally};
use crate::diagnostic::{Diagnostic, Fault};
use crate::report::{Match, Shift};
use crate::theory::{Play, Player};
use crate::value::Value;

impl Session {
    /// Runs the source as [`Self::eval`] does, and starts a match at the position that is its last bare
    /// expression. It finds the outcome first, so a game that cannot be solved is refused here. Left opens.
    pub fn play(&mut self, source: &str, play: Play) -> Result<Match<'_>, Diagnostic> {
        self.play_as(source, play, Player::Left)
    }

    /// As [`Self::play`], where this player opens.
    ///
    /// ```
    /// use kalmar::{Play, Player, Seat, Session};
    ///
    /// let mut session = Session::builder().build();
    /// let mut game = session.play_as("domineering(board(2, 2))", Play::Normal, Player::Right)?;
    /// game.reply()?;
    /// assert_eq!((game.player(), game.winner()?), (Player::Left, Some(Seat::First)));
    /// # Ok::<(), kalmar::Diagnostic>(())
    /// ```
    pub fn play_as(&mut self, source: &str, play: Play, opener: Player) -> Result<Match<'_>, Diagnostic> {
        let opening = self.last_value(source, Purpose::Play(opener, play))?;
        Ok(Match::new(self.solving(), opening, opener, play))
    }

    /// A match from this position, after these moves. Each is held to the rules, and nothing is solved before
    /// it is asked for. So a program can store a match as text, and build a move piece by piece.
    ///
    /// ```
    /// use kalmar::{Play, Session, Shift};
    ///
    /// let mut session = Session::builder().build();
    /// let both = vec![Shift { path: vec![0], to: "nim(1)".into() }, Shift { path: vec![1], to: "nim(4)".into() }];
    /// let mut game = session.resume("nim(3) v nim(10 ** 20)", Play::Normal, &[both.clone()])?;
    /// assert_eq!(game.piece()?.parts[1].source, "nim(4)");
    /// assert_eq!(game.advice()?.len(), 2);
    /// assert!(session.resume("nim(3) + nim(5)", Play::Normal, &[both]).is_err());
    /// # Ok::<(), kalmar::Diagnostic>(())
    /// ```
    pub fn resume(
        &mut self,
        source: &str,
        play: Play,
        moves: &[Vec<Shift>],
    ) -> Result<Match<'_>, Diagnostic> {
        self.resume_as(source, play, Player::Left, moves)
    }

    /// As [`Self::resume`], where this player has opened.
    pub fn resume_as(
        &mut self,
        source: &str,
        play: Play,
        opener: Player,
        moves: &[Vec<Shift>],
    ) -> Result<Match<'_>, Diagnostic> {
        let (opening, mut turns) = (self.kept_position(source)?, vec![]);
        for shifts in moves {
            let placed = |Shift { path, to }: &Shift| Ok((path.clone(), self.kept_position(to)?));
            turns.push(shifts.iter().map(placed).collect::<Result<Vec<_>, Diagnostic>>()?);
        }
        let mut game = Match::new(self.solving(), opening, opener, play);
        turns.iter().try_for_each(|turn| game.shift(turn))?;
        Ok(game)
    }

    fn kept_position(&mut self, source: &str) -> Result<Value, Diagnostic> {
        let value = self.last_value(source, Purpose::Keep)?;
        let mut solving = self.solving();
        let position = solving.position(value).and_then(|position| solving.heap.keep(position));
        position.map_err(|fault| self.diagnostic([fault]))
    }

    fn last_value(&mut self, source: &str, purpose: Purpose) -> Result<Value, Diagnostic> {
        let mut tally = Tally::new(purpose);
        self.enter("input", source, &mut tally)?;
        let missing =
            || Fault::new("there is no position to play").hint("end with one, such as `nim(3, 5, 7)`");
        tally.opening.ok_or_else(|| self.diagnostic([missing()]))
    }
}
