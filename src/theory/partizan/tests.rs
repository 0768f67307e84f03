//! The store against plain search on game trees, and against the theorems of the subject.

use rustc_hash::FxHashMap;

use super::{Notation, Short, Shorts, Simplification, Winner};
use crate::diagnostic::{Reason, Result};
use crate::dice::Dice;
use crate::limits::{Limits, with_stack};
use crate::theory::Player::{self, Left, Right};
use crate::theory::exact::{self, Rational, Whole};

/// Games as they are given, with nothing simplified.
#[derive(Default)]
struct Trees {
    options: Vec<[Vec<usize>; 2]>,
    copies: FxHashMap<Short, usize>,
    wins: FxHashMap<(usize, usize), bool>,
}

impl Trees {
    fn make(&mut self, options: [Vec<usize>; 2]) -> usize {
        self.options.push(options);
        self.options.len() - 1
    }

    /// Whether Left, moving first, wins G − H. Right's chances are Left's in H − G.
    fn left_wins(&mut self, g: usize, h: usize) -> bool {
        if let Some(&wins) = self.wins.get(&(g, h)) {
            return wins;
        }
        let wins = self.options[g][0].clone().into_iter().any(|option| !self.left_wins(h, option))
            || self.options[h][1].clone().into_iter().any(|option| !self.left_wins(option, g));
        self.wins.insert((g, h), wins);
        wins
    }

    fn are_equal(&mut self, g: usize, h: usize) -> bool {
        !self.left_wins(g, h) && !self.left_wins(h, g)
    }

    fn sum(&mut self, g: usize, h: usize, known: &mut FxHashMap<(usize, usize), usize>) -> usize {
        if let Some(&sum) = known.get(&(g, h)) {
            return sum;
        }
        let options = [0, 1].map(|side| {
            let in_g = self.options[g][side].iter().map(|&option| (option, h));
            let pairs: Vec<_> = in_g.chain(self.options[h][side].iter().map(|&option| (g, option))).collect();
            pairs.into_iter().map(|(g, h)| self.sum(g, h, known)).collect()
        });
        let sum = self.make(options);
        known.insert((g, h), sum);
        sum
    }

    /// The canonical form, written out.
    fn copy(&mut self, shorts: &mut Shorts, g: Short) -> usize {
        if let Some(&tree) = self.copies.get(&g) {
            return tree;
        }
        let options = sides(shorts, g).map(|side| side.into_iter().map(|g| self.copy(shorts, g)).collect());
        let tree = self.make(options);
        self.copies.insert(g, tree);
        tree
    }
}

fn sides(shorts: &mut Shorts, g: Short) -> [Vec<Short>; 2] {
    Player::BOTH.map(|player| shorts.options(g, player, &mut Limits::none()).unwrap())
}

fn read(shorts: &mut Shorts, text: &str) -> Short {
    shorts.parse(text, &mut Limits::none()).unwrap_or_else(|fault| panic!("{text}: {}", fault.message()))
}

fn fraction(text: &str) -> Rational {
    exact::parse(text, &mut Limits::none()).unwrap().unwrap()
}

const SEEDS: u64 = 8;
const MIXED: &str = "0 1 -1 2 -3 1/2 -3/4 * *2 ^ v* 1* 1*5 -1^ ^^ Tiny(1)";
const SMALL: &str = "0 0 * * *2 *3 *6 ^ v ^* v* ^^ vv* ^3*2 v4 ^9 v9*5";

/// The given values, and games whose options are drawn from those before them. Each value is checked by search.
fn sample(shorts: &mut Shorts, trees: &mut Trees, first: &str, seed: u64) -> Vec<Short> {
    let mut dice = Dice(seed);
    let mut games: Vec<_> = first.split(' ').map(|text| read(shorts, text)).collect();
    let given = games.len();
    for _ in 0..45 {
        let options = [(); 2].map(|()| {
            let count = if first == MIXED { dice.pick(&[0, 1, 1, 1, 1, 2, 2, 3]) } else { 1 + dice.below(3) };
            (0..count).map(|_| dice.pick(&games[..games.len().min(given + 25)])).collect::<Vec<_>>()
        });
        let g = shorts.of(&options[0], &options[1], &mut Limits::none()).unwrap();
        let options = options.map(|side| side.into_iter().map(|g| trees.copy(shorts, g)).collect());
        let (tree, canonical) = (trees.make(options), trees.copy(shorts, g));
        assert!(trees.are_equal(tree, canonical), "seed {seed}");
        games.push(g);
    }
    games
}

type Check = fn(&mut Shorts, &mut Trees, [Short; 2], &mut Limits) -> Result<()>;

/// Runs a check on each game of several samples, beside another at random.
fn for_pairs(firsts: &[&str], check: Check) {
    for (seed, first) in (0..SEEDS).zip(firsts.iter().cycle()) {
        let (mut shorts, mut trees, mut dice) = (Shorts::default(), Trees::default(), Dice(!seed));
        let games = sample(&mut shorts, &mut trees, first, seed);
        for &g in &games {
            let pair = [g, dice.pick(&games)];
            with_stack(|| check(&mut shorts, &mut trees, pair, &mut Limits::none())).unwrap();
        }
    }
}

#[test]
fn the_order_is_the_outcome_of_the_difference() -> Result<()> {
    for (seed, first) in (0..SEEDS).zip([MIXED, SMALL].iter().cycle()) {
        let (mut shorts, mut trees) = (Shorts::default(), Trees::default());
        let games = sample(&mut shorts, &mut trees, first, seed);
        let zero = trees.make(Default::default());
        for &g in &games {
            let tree = trees.copy(&mut shorts, g);
            assert_eq!(
                shorts.outcome(g),
                Winner::of([trees.left_wins(tree, zero), trees.left_wins(zero, tree)])
            );
            for &h in &games {
                let other = trees.copy(&mut shorts, h);
                assert_eq!(shorts.at_most(g, h, &mut Limits::none())?, !trees.left_wins(tree, other));
                assert_eq!(g == h, trees.are_equal(tree, other));
                assert_eq!(shorts.order(g, h), shorts.order(h, g).reverse());
                assert_eq!(shorts.order(g, h).is_eq(), g == h);
            }
        }
    }
    Ok(())
}

#[test]
fn a_sum_is_the_sum_of_the_trees() {
    for_pairs(&[MIXED, SMALL], |shorts, trees, [g, h], limits| {
        let sum = shorts.add(g, h, limits)?;
        let [a, b, c] = [g, h, sum].map(|g| trees.copy(shorts, g));
        let plain = trees.sum(a, b, &mut FxHashMap::default());
        assert!(trees.are_equal(plain, c));
        assert_eq!(shorts.subtract(sum, h, limits)?, g);
        for player in Player::BOTH {
            assert_eq!(shorts.wins_sum(player, &[g, h], limits)?, shorts.outcome(sum).wins_first(player));
        }
        let (twice, thrice) = (shorts.add(g, g, limits)?, shorts.times(&(-3).into(), g, limits)?);
        assert_eq!(shorts.add(twice, thrice, limits)?, shorts.negate(g));
        Ok(())
    });
}

#[test]
fn a_canonical_form_has_no_dominated_or_reversible_option() {
    for_pairs(&[MIXED, SMALL], |shorts, trees, [g, h], limits| {
        let g = shorts.add(g, h, limits)?;
        let tree = trees.copy(shorts, g);
        for (side, options) in trees.options[tree].clone().into_iter().enumerate() {
            let favours = |trees: &mut Trees, a, b| !trees.left_wins([b, a][side], [a, b][side]);
            for &option in &options {
                assert!(options.iter().all(|&other| other == option || !favours(trees, other, option)));
                assert!(
                    trees.options[option][1 - side].clone().iter().all(|&reply| !favours(trees, tree, reply))
                );
            }
        }
        let [lefts, rights] = sides(shorts, g);
        assert_eq!(shorts.of(&lefts, &rights, limits)?, g);
        assert!(lefts.is_sorted_by(|&a, &b| shorts.order(a, b).is_lt()));
        let mut day = Whole::ZERO;
        for option in [lefts, rights].concat() {
            day = day.max(shorts.birthday(option, limits)? + 1);
        }
        assert_eq!(shorts.birthday(g, limits)?, day);
        Ok(())
    });
}

#[test]
fn the_steps_of_a_simplification_end_at_the_canonical_form() {
    for_pairs(&[MIXED, SMALL], |shorts, _, [g, h], limits| {
        let mut options = sides(shorts, g);
        options.iter_mut().zip(sides(shorts, h)).for_each(|(side, more)| side.extend(more));
        let value = shorts.of(&options[0], &options[1], limits)?;
        for step in shorts.simplification(&options[0], &options[1], limits)? {
            let (player, option, replacements) = match step {
                Simplification::Dominated { player, option, by } => {
                    assert!(option != by && shorts.favours(player, by, option, limits)?);
                    (player, option, vec![])
                }
                Simplification::Reversible { player, option, replacements, .. } => {
                    (player, option, replacements)
                }
            };
            assert!(options[player as usize].contains(&option));
            options[player as usize].retain(|&other| other != option);
            options[player as usize].extend(replacements);
            assert_eq!(shorts.of(&options[0], &options[1], limits)?, value);
        }
        for side in &mut options {
            side.sort_by(|&a, &b| shorts.order(a, b));
            side.dedup();
        }
        assert_eq!(options, sides(shorts, value));
        Ok(())
    });
}

#[test]
fn large_and_fine_numbers_behave_as_small_ones() {
    for_pairs(&[MIXED], |shorts, _, [g, h], limits| {
        for text in ["549755813887", "-549755813888", "1/16777216", "-7/1180591620717411303424"] {
            let x = read(shorts, text);
            let (a, b) = (shorts.add(g, x, limits)?, shorts.add(h, x, limits)?);
            assert_eq!(shorts.at_most(a, b, limits)?, shorts.at_most(g, h, limits)?);
            assert_eq!(shorts.subtract(a, b, limits)?, shorts.subtract(g, h, limits)?);
            assert_eq!(shorts.mean(a, limits)?, shorts.mean(g, limits)?.plus(&fraction(text), limits)?);
            let [lefts, rights] = sides(shorts, a);
            assert_eq!(shorts.of(&lefts, &rights, limits)?, a);
        }
        Ok(())
    });
}

#[test]
fn the_walls_are_the_stops_of_the_cooled_game() {
    for_pairs(&[MIXED], |shorts, _, [g, h], limits| {
        let g = shorts.add(g, h, limits)?;
        let graph = shorts.thermograph(g, limits)?;
        for (player, wall) in Player::BOTH.into_iter().zip(&graph.walls) {
            let mut points = wall.clone();
            for pair in wall.windows(2) {
                let mut middle = |a: &Rational, b| a.plus(b, limits)?.times(&fraction("1/2"), limits);
                points.push((middle(&pair[0].0, &pair[1].0)?, middle(&pair[0].1, &pair[1].1)?));
            }
            for (t, x) in points {
                let cooled = shorts.cool(g, &t, limits)?;
                assert_eq!(shorts.stop(cooled, player), x);
                assert_eq!(shorts.is_number(cooled), shorts.is_number(g));
                assert_eq!(shorts.stop(cooled, Left) > shorts.stop(cooled, Right), t < graph.temperature);
            }
        }
        Ok(())
    });
}

#[test]
fn means_cooling_and_heating_are_linear() {
    for_pairs(&[MIXED], |shorts, _, [g, h], limits| {
        let sum = shorts.add(g, h, limits)?;
        assert_eq!(
            shorts.mean(sum, limits)?,
            shorts.mean(g, limits)?.plus(&shorts.mean(h, limits)?, limits)?
        );
        let hotter = shorts.temperature(g, limits)?.max(shorts.temperature(h, limits)?);
        assert!(shorts.temperature(sum, limits)? <= hotter);
        for t in ["1/4", "1", "3/2"].map(fraction) {
            let [a, b, c] = [g, h, sum].map(|g| shorts.cool(g, &t, limits).unwrap());
            assert_eq!(shorts.add(a, b, limits)?, c);
            let [a, b] = [g, h].map(|g| shorts.heat(g, &t, limits).unwrap());
            assert_eq!(shorts.cool(a, &t, limits)?, g);
            assert_eq!(shorts.mean(b, limits)?, shorts.mean(h, limits)?);
        }
        Ok(())
    });
}

#[test]
fn games_have_one_reduced_form_just_if_they_are_infinitesimally_close() {
    for_pairs(&[MIXED], |shorts, _, [g, h], limits| {
        let g = shorts.add(g, h, limits)?;
        let reduced = shorts.reduced(g, limits)?;
        let rest = shorts.subtract(g, reduced, limits)?;
        assert!(shorts.is_infinitesimal(rest));
        for text in ["*", "^", "vv*2", "Miny(1)"] {
            let small = read(shorts, text);
            let close = shorts.add(g, small, limits)?;
            assert_eq!(shorts.reduced(close, limits)?, reduced);
        }
        Ok(())
    });
}

#[test]
fn atomic_weights_add_and_two_ahead_wins() {
    for_pairs(&[SMALL], |shorts, _, [g, h], limits| {
        let sum = shorts.add(g, h, limits)?;
        let [a, b, c] = [g, h, sum].map(|g| shorts.atomic_weight(g, limits).unwrap().unwrap());
        assert_eq!(shorts.add(a, b, limits)?, c);
        let two = read(shorts, "2");
        assert!(!shorts.at_most(two, c, limits)? || shorts.outcome(sum) == Winner::Left);
        Ok(())
    });
}

#[test]
fn what_is_spelled_reads_back() {
    for_pairs(&[MIXED, SMALL], |shorts, _, [g, h], limits| {
        let (sum, zero) = (shorts.add(g, h, limits)?, [Short::ZERO]);
        let switch = shorts.of(&[g, h], &[shorts.negate(g), shorts.negate(h)], limits)?;
        let threat = shorts.of(&zero, &[sum], limits)?;
        let (tiny, x) = (shorts.of(&zero, &[threat], limits)?, read(shorts, "-3/2"));
        for g in [g, sum, switch, tiny, shorts.subtract(x, tiny, limits)?] {
            for notation in [Notation::Compact, Notation::CgSuite] {
                let text = shorts.spell(g, notation, usize::MAX);
                assert_eq!(read(shorts, &text), g, "{text}");
            }
        }
        Ok(())
    });
}

#[test]
fn each_notation_has_the_familiar_spelling() {
    let mut shorts = Shorts::default();
    for spellings in [
        ["-1/2 + *", "-1/2*", "-1/2*"],
        ["2 * ↑ + *3", "⇑*3", "^^*3"],
        ["1 + 3 * ↓", "1↓3", "1v3"],
        ["±1/2", "±1/2", "+-1/2"],
        ["±(1 + *)", "±(1*)", "+-(1*)"],
        ["±(2 * ↑)", "±⇑", "+-^^"],
        ["±{2 | 1}", "±{2|1}", "+-{2|1}"],
        ["{0, ↑ + * | 0, ↓ + *}", "±{0,↑*}", "+-{0,^*}"],
        ["{{2 | 1} | 0}", "{{2|1}|0}", "{2|1||0}"],
        ["1 + miny({3 | 2})", "1miny({3|2})", "1Miny({3|2})"],
        ["{{↑ | *} | *}", "{{↑|*}|*}", "^[3]"],
        ["{1 | 1, 1 + ↓ + *}", "{1|1,1↓*}", "1v[2]*"],
        ["{0 | ↓ + *}", "{0|↓*}", "^<2>"],
    ] {
        let g = read(&mut shorts, spellings[2]);
        let notations = [Notation::Source, Notation::Compact, Notation::CgSuite];
        assert_eq!(notations.map(|notation| shorts.spell(g, notation, 99)), spellings);
    }
    for text in ["^<3>", "v<4>*", "2^<5>*", "-1v[4]", "^[5]*", "{{5|4||3|||2||||1}|0}"] {
        let g = read(&mut shorts, text);
        assert_eq!(shorts.spell(g, Notation::CgSuite, 99), text);
    }
    assert_eq!(read(&mut shorts, "^ + ^<2> + ^<3>"), read(&mut shorts, "^[3]"));
    assert_eq!(read(&mut shorts, " 2±1 "), read(&mut shorts, "{ 3 | 1 }"));
}

#[test]
fn a_text_that_is_no_value_is_told_why() {
    for (text, why) in [
        ("", "at its end, expected a value"),
        ("{2|1", "expected a closing `}`"),
        ("{2|1|0}", "at letter 5, two bars"),
        ("{2,1}", "need a `|`"),
        ("{2,|1}", "expected a value, and found `|`"),
        ("↑+1/3", "at letter 3, a fraction must be dyadic"),
        ("1/0", "dyadic"),
        ("1/", "a denominator"),
        ("2 * 3", "expected the end, and found `*`"),
        ("^<0>", "from 1 up"),
        (&"{".repeat(20_000), "nested more than"),
    ] {
        let fault = Shorts::default().parse(text, &mut Limits::none()).unwrap_err();
        assert!(fault.message().contains(why), "{}", fault.message());
    }
}

#[test]
fn size_costs_nothing_in_numbers_nimbers_and_ups() -> Result<()> {
    let (mut shorts, limits) = (Shorts::default(), &mut Limits::none());
    limits.begin_budget(0);
    let n = "1000000000000000000000000000000";
    let mut value = |text: &str| shorts.parse(&text.replace('N', n), limits).unwrap();
    for [a, b] in [
        ["{N|}", "N+1"],
        ["N+*N+*N", "N"],
        ["{0|*N}", "^*N+*"],
        ["{0|^N}", "^N+^*"],
        ["N+-1", "{N+1|N+(-1)}"],
    ] {
        assert_eq!(value(a), value(b), "{a}");
    }
    let [ups, star, tiny, square, hot] = ["^N*N", "*N", "Tiny(2)", "^<2>", "{1|*N}"].map(value);
    assert!(shorts.at_most(tiny, ups, limits)? && shorts.at_most(square, ups, limits)?);
    assert!(!shorts.at_most(star, tiny, limits)? && !shorts.at_most(square, star, limits)?);
    assert_eq!(shorts.birthday(hot, limits)?, fraction(n).numerator + 1);
    assert_eq!(shorts.atomic_weight(ups, limits)?, shorts.number(&fraction(n)));
    assert!(shorts.len() < 100);
    assert!(shorts.options(star, Left, limits).unwrap_err().is(Reason::Memory));
    Ok(())
}

#[test]
fn a_large_nimber_or_many_ups_are_added_to_a_hot_game_at_once() {
    let (mut shorts, limits) = (Shorts::default(), &mut Limits::none());
    limits.begin_budget(10_000);
    for small in ["*1000000", "^1000000*"] {
        let sum = with_stack(|| shorts.parse(&format!("{{2|1||0}}{small}"), limits)).unwrap();
        assert_eq!(sum, read(&mut shorts, &format!("{{2{small}|1{small}||{small}}}")));
    }
}

#[test]
fn a_sum_with_a_large_nimber_or_many_ups_has_the_value_of_all_its_options() {
    for_pairs(&[MIXED], |shorts, _, [g, other], limits| {
        let h = read(shorts, ["*65", "v70", "1^66*2", "-1*66"][other.0 as usize % 4]);
        let mut options = [vec![], vec![]];
        for (own, rest) in [(g, h), (h, g)] {
            for (side, moved) in options.iter_mut().zip(sides(shorts, own)) {
                side.extend(moved.into_iter().map(|option| shorts.add(option, rest, limits).unwrap()));
            }
        }
        assert_eq!(shorts.add(g, h, limits)?, shorts.of(&options[0], &options[1], limits)?);
        Ok(())
    });
}

#[test]
fn a_deep_and_shared_form_is_handled_and_cut_short() -> Result<()> {
    let (mut shorts, limits) = (Shorts::default(), &mut Limits::none());
    // A sum of switches has few positions, and 2⁴⁰ lines of play.
    let mut g = Short::ZERO;
    for n in 1..=40 {
        let switch = read(&mut shorts, &format!("+-{n}"));
        g = shorts.add(g, switch, limits)?;
    }
    for notation in [Notation::Source, Notation::Compact, Notation::CgSuite] {
        assert_eq!(shorts.spell(g, notation, 500).chars().count(), 501);
    }
    assert_eq!(shorts.temperature(g, limits)?, fraction("40"));
    let deep = with_stack(|| read(&mut shorts, "^[30000]"));
    assert_eq!(shorts.spell(deep, Notation::CgSuite, 99), "^[30000]");
    assert_eq!(shorts.spell(deep, Notation::Compact, 3), "{{{…");
    assert_eq!(shorts.birthday(deep, limits)?, 30_001.into());
    Ok(())
}

#[test]
fn a_truncated_store_goes_on_as_a_new_one() -> Result<()> {
    let (mut used, limits) = (Shorts::default(), &mut Limits::none());
    let kept = ["*5", "^3*", "{2|1||0}"].map(|text| read(&mut used, text));
    let len = used.len();
    for seed in 0..SEEDS {
        let spellings = [&mut used, &mut Shorts::default()].map(|shorts| {
            let mut games = sample(shorts, &mut Trees::default(), [MIXED, SMALL][seed as usize % 2], seed);
            let star = read(shorts, "*5");
            games.iter_mut().for_each(|g| *g = shorts.add(*g, star, limits).unwrap());
            games.sort_by(|&g, &h| shorts.order(g, h));
            games.iter().map(|&g| shorts.spell(g, Notation::CgSuite, 999)).collect::<Vec<_>>()
        });
        assert_eq!(spellings[0], spellings[1]);
        used.truncate(len);
        assert_eq!(used.len(), len);
    }
    assert_eq!(["*5", "^3*", "{2|1||0}"].map(|text| read(&mut used, text)), kept);
    Ok(())
}

#[test]
fn ordinal_sums_and_incentives_are_as_in_the_textbook() -> Result<()> {
    let (mut shorts, limits) = (Shorts::default(), &mut Limits::none());
    for texts in
        [["1", "-1", "1/2"], ["*", "1", "^*"], ["*2", "*3", "*5"], ["0", "^", "^"], ["*", "2", "^[2]*"]]
    {
        let [g, h, sum] = texts.map(|text| read(&mut shorts, text));
        let [lefts, rights] = sides(&mut shorts, g);
        assert_eq!(shorts.ordinal_sum([&lefts, &rights], h, limits)?, sum);
    }
    for (text, player, gains) in
        [("3/4", Right, "-1/4"), ("^*", Left, "v v*"), ("*3", Left, "* *2 *3"), ("3", Right, "")]
    {
        let gains: Vec<_> = gains.split_whitespace().map(|text| read(&mut shorts, text)).collect();
        let g = read(&mut shorts, text);
        assert_eq!(shorts.incentives(g, player, limits)?, gains);
    }
    Ok(())
}
