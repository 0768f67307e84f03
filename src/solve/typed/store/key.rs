//! A position as a few words, from which it can be read back.
//!
//! Each array says how long it is and how many bits its items take. So a key is as short as its own position allows,
//! and a larger position that is asked for later needs no other layout.

use super::arena::Store;
use super::word::{Fail, Run, Word, board, height, len, need, pair, places, unpair, width};
use crate::solve::typed::types::Type;

/// A position with a longer key is left to the general search.
pub const MOST_KEY_WORDS: usize = 128;

/// So many numbers below 16 fit in a word with the start of a key, so it does not pay to find their least width.
const SHORT: usize = 12;

/// By their width, how many items fill a word.
const IN_A_WORD: [u8; 64] = {
    let (mut counts, mut width) = ([1; 64], 1);
    while width < 64 {
        counts[width] = (64 / width) as u8;
        width += 1;
    }
    counts
};

/// A short list of small numbers, in four bits each.
#[inline(always)]
fn nibbles(numbers: &[Word]) -> Option<u64> {
    let pack = |(bits, all), &number| (bits << 4 | number as u64, all | number as u64);
    let (bits, all) = (numbers.len() <= SHORT).then(|| numbers.iter().rfold((0, 0), pack))?;
    (all < 16).then_some(bits)
}

/// The one word that a [`KeyWriter`] gives a position of the first ruleset, if that is just such a list,
/// here in two halves.
#[inline(always)]
pub fn short_key(front: &[Word], back: &[Word]) -> Option<u64> {
    let count = Some(front.len() + back.len()).filter(|&count| count <= SHORT)?;
    let bits = nibbles(front)? | nibbles(back)? << (4 * front.len());
    Some((count as u64) << 6 | 4 << 11 | bits << 15)
}

/// Appends a key to some words, after its length.
pub struct KeyWriter {
    start: usize,
    /// The bits that do not fill a word yet, and how many they are.
    bits: u64,
    used: u32,
    /// Whether a number below 0 may have been written.
    pub is_signed: bool,
}

impl KeyWriter {
    /// `ruleset` tells apart the rulesets that share a table.
    #[inline(always)]
    pub fn new(out: &mut Vec<u64>, ruleset: usize) -> Self {
        let mut writer = Self { start: out.len(), bits: 0, used: 0, is_signed: false };
        out.push(0);
        writer.natural(out, ruleset as u64);
        writer
    }

    #[inline(always)]
    pub fn finish(&self, out: &mut Vec<u64>) -> Run<()> {
        if self.used > 0 {
            out.push(self.bits);
        }
        let length = out.len() - self.start - 1;
        out[self.start] = length as u64;
        need(length <= MOST_KEY_WORDS)
    }

    #[inline(always)]
    fn put(&mut self, out: &mut Vec<u64>, bits: u64, count: u32) {
        self.bits |= bits << self.used;
        self.used += count;
        if self.used >= 64 {
            out.push(self.bits);
            self.used -= 64;
            self.bits = bits.unbounded_shr(count - self.used);
        }
    }

    #[inline(always)]
    fn natural(&mut self, out: &mut Vec<u64>, number: u64) {
        if number < 16 {
            return self.put(out, number << 1, 5);
        }
        let top = number.ilog2();
        self.put(out, u64::from(top) << 1 | 1, 7);
        self.put(out, number ^ 1 << top, top);
    }

    #[inline]
    fn number(&mut self, out: &mut Vec<u64>, number: Word) {
        self.is_signed |= number < 0;
        self.natural(out, (number << 1 ^ number >> 63) as u64);
    }

    /// Numbers whose count is known. A width of 0 says that they come one by one, with signs.
    #[inline(always)]
    fn numbers(&mut self, out: &mut Vec<u64>, numbers: &[Word]) {
        if let Some(bits) = nibbles(numbers) {
            self.natural(out, 4);
            return self.put(out, bits, 4 * numbers.len() as u32);
        }
        let all = numbers.iter().fold(1, |all, number| all | number);
        let width = all.checked_ilog2().map_or(0, |top| top + 1);
        self.natural(out, width.into());
        if width == 0 {
            return numbers.iter().for_each(|&number| self.number(out, number));
        }
        for chunk in numbers.chunks(IN_A_WORD[width as usize].into()) {
            let bits = chunk.iter().rfold(0, |bits, &number| bits << width | number as u64);
            self.put(out, bits, width * chunk.len() as u32);
        }
    }

    /// Writes what [`Self::numbers`] would for the letters' codes, if those fit a word at the width that is likeliest.
    #[inline(always)]
    fn few_letters(&mut self, out: &mut Vec<u64>, store: &Store, letters: &[Word]) -> Option<()> {
        let is_short = letters.len() <= SHORT;
        let width = if is_short { 4 } else { store.alphabet.len().next_power_of_two().ilog2().max(1) };
        let count = Some(width * letters.len() as u32).filter(|&count| count <= 64)?;
        let (mut bits, mut all) = (0, 1);
        for &letter in letters.iter().rev() {
            // A letter without a code gives a number that is too wide.
            let code = u64::from(store.codes.get(letter as usize)?.wrapping_sub(1));
            (bits, all) = (bits << width | code, all | code);
        }
        (all >> width == 0 && (is_short || all >> (width - 1) == 1)).then(|| {
            self.natural(out, width.into());
            self.put(out, bits, count)
        })
    }

    #[inline(always)]
    pub fn value(&mut self, out: &mut Vec<u64>, store: &mut Store, word: Word, ty: &Type) -> Run<()> {
        match ty {
            Type::Never | Type::Number => self.number(out, word),
            Type::Truth => self.put(out, word as u64, 1),
            Type::Set(item) if item.is_number() && word >= 0 => {
                self.put(out, 0, 1);
                self.natural(out, word as u64);
            }
            Type::List(item) if item.is_number() => {
                store.work += len(word) as u64 / 8;
                self.natural(out, len(word) as u64);
                self.numbers(out, store.items(word));
            }
            _ => self.other_value(out, store, word, ty)?,
        }
        Ok(())
    }

    fn other_value(&mut self, out: &mut Vec<u64>, store: &mut Store, word: Word, ty: &Type) -> Run<()> {
        match ty {
            Type::Letter => self.natural(out, store.code(word)? as u64),
            Type::Pair => unpair(word).into_iter().for_each(|number| self.number(out, number)),
            _ if ty.is_bits() => {
                self.put(out, 1, 1);
                self.natural(out, len(!word) as u64);
                self.number(out, store.items(!word)[0]);
                store.items(!word)[1..].iter().for_each(|&block| self.put(out, block as u64, 64));
            }
            _ => {
                need(out.len() - self.start <= MOST_KEY_WORDS && len(word) <= 64 * MOST_KEY_WORDS)?;
                store.work += len(word) as u64 / 4;
                match ty {
                    Type::Tuple(_) => {}
                    Type::Board => [width(word), height(word)]
                        .into_iter()
                        .for_each(|side| self.natural(out, side as u64)),
                    _ => self.natural(out, len(word) as u64),
                }
                self.items(out, store, word, ty)?;
            }
        }
        Ok(())
    }

    /// Letters and pairs are packed as numbers of one width.
    fn items(&mut self, out: &mut Vec<u64>, store: &mut Store, array: Word, ty: &Type) -> Run<()> {
        let start = store.stack.len();
        match (ty, ty.part(0)) {
            (Type::Text | Type::Board | Type::List(_) | Type::Set(_), Type::Letter) => {
                if self.few_letters(out, store, store.items(array)).is_some() {
                    return Ok(());
                }
                for place in places(array) {
                    let code = store.code(store.words[place])?;
                    store.stack.push(code);
                }
            }
            (Type::List(_) | Type::Set(_), Type::Pair) => {
                store.stack.extend(store.words[places(array)].iter().flat_map(|&pair| unpair(pair)))
            }
            _ => {
                let item = |(index, place)| self.value(out, store, store.words[place], ty.part(index));
                return places(array).enumerate().try_for_each(item);
            }
        }
        self.numbers(out, &store.stack[start..]);
        store.stack.truncate(start);
        Ok(())
    }
}

pub struct KeyReader<'a> {
    key: &'a [u64],
    next: usize,
}

impl<'a> KeyReader<'a> {
    /// With the index of the key's ruleset.
    #[inline]
    pub fn new(key: &'a [u64]) -> (Self, usize) {
        let mut reader = Self { key, next: 0 };
        let ruleset = reader.natural() as usize;
        (reader, ruleset)
    }

    #[inline(always)]
    fn take(&mut self, count: u32) -> u64 {
        let word = |index: usize| u128::from(self.key.get(self.next / 64 + index).copied().unwrap_or(0));
        let bits = ((word(1) << 64 | word(0)) >> (self.next % 64)) as u64;
        self.next += count as usize;
        bits & !u64::MAX.unbounded_shl(count)
    }

    #[inline]
    fn natural(&mut self) -> u64 {
        if self.take(1) == 0 {
            return self.take(4);
        }
        let top = self.take(6) as u32;
        1 << top | self.take(top)
    }

    fn number(&mut self) -> Word {
        let folded = self.natural();
        (folded >> 1) as Word ^ -((folded & 1) as Word)
    }

    fn numbers(&mut self, store: &mut Store, count: usize) -> Run {
        let width = self.natural() as u32;
        store.make(count, |_, items| {
            if width == 0 {
                return items.fill_with(|| self.number());
            }
            for chunk in items.chunks_mut(IN_A_WORD[width as usize].into()) {
                let mut bits = self.take(width * chunk.len() as u32);
                for item in chunk {
                    (*item, bits) = ((bits & ((1 << width) - 1)) as Word, bits >> width);
                }
            }
        })
    }

    pub fn value(&mut self, store: &mut Store, ty: &Type) -> Run {
        match ty {
            Type::Never | Type::Number => Ok(self.number()),
            Type::Truth => Ok(self.take(1) as Word),
            Type::Letter => Ok(store.alphabet[self.natural() as usize]),
            Type::Pair => pair(self.number(), self.number()),
            Type::Set(item) if item.is_number() => {
                if self.take(1) == 0 {
                    return Ok(self.natural() as Word);
                }
                let set = store.make(self.natural() as usize, |_, blocks| {
                    blocks[0] = self.number();
                    blocks[1..].fill_with(|| self.take(64) as Word);
                });
                set.map(|set| !set)
            }
            Type::Tuple(parts) => self.items(store, parts.len(), ty),
            Type::Board => {
                let (width, height) = (self.natural() as usize, self.natural() as usize);
                board(self.items(store, width * height, ty)?, width)
            }
            Type::Text | Type::List(_) | Type::Set(_) => {
                let count = self.natural() as usize;
                self.items(store, count, ty)
            }
        }
    }

    fn items(&mut self, store: &mut Store, count: usize, ty: &Type) -> Run {
        match (ty, ty.part(0)) {
            (Type::List(_), item) if item.is_number() => self.numbers(store, count),
            (Type::Text | Type::Board | Type::List(_) | Type::Set(_), Type::Letter) => {
                let codes = self.numbers(store, count)?;
                store.words[places(codes)].iter_mut().for_each(|code| *code = store.alphabet[*code as usize]);
                Ok(codes)
            }
            (Type::List(_) | Type::Set(_), Type::Pair) => {
                let numbers = self.numbers(store, 2 * count)?;
                store.tabulate(count, |store, index| {
                    pair(store.items(numbers)[2 * index], store.items(numbers)[2 * index + 1])
                })
            }
            _ => store.tabulate(count, |store, index| self.value(store, ty.part(index))),
        }
    }
}

impl Store {
    pub fn alphabet(&self) -> &[Word] {
        &self.alphabet
    }

    /// Gives codes to another run's letters, and says whether they are the same as there.
    pub fn adopt(&mut self, alphabet: &[Word]) -> bool {
        alphabet.iter().zip(0..).all(|(&letter, code)| self.code(letter).is_ok_and(|own| own == code))
    }

    /// Runs `work`, which may only read keys, with another run's codes.
    pub fn with_alphabet<T>(&mut self, alphabet: &mut Vec<Word>, work: impl FnOnce(&mut Self) -> T) -> T {
        std::mem::swap(&mut self.alphabet, alphabet);
        let result = work(self);
        std::mem::swap(&mut self.alphabet, alphabet);
        result
    }

    /// Letters are numbered as they are met, so that a board of two letters takes one bit a cell.
    #[inline(always)]
    fn code(&mut self, letter: Word) -> Run {
        match self.codes.get(letter as usize) {
            Some(&code @ 1..) => Ok(Word::from(code - 1)),
            _ => self.new_code(letter),
        }
    }

    #[cold]
    fn new_code(&mut self, letter: Word) -> Run {
        let next = u16::try_from(self.alphabet.len() + 1).or(Err(Fail))?;
        self.codes.resize(self.codes.len().max(letter as usize + 1), 0);
        self.codes[letter as usize] = next;
        self.alphabet.push(letter);
        Ok(Word::from(next - 1))
    }
}
