//! Text as LaTeX that needs no package, and holds only ASCII.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::diagnostic::{Fault, Result};

/// Words that each start with a letter, and go on with its source in a formula.
const SIGNS: &str = r"
    α\alpha β\beta γ\gamma δ\delta ε\varepsilon ϵ\epsilon ζ\zeta η\eta θ\theta ϑ\vartheta ι\iota κ\kappa λ\lambda
    μ\mu µ\mu ν\nu ξ\xi οo π\pi ϖ\varpi ρ\rho ϱ\varrho σ\sigma ς\varsigma τ\tau υ\upsilon φ\varphi ϕ\phi χ\chi ψ\psi
    ω\omega Γ\Gamma Δ\Delta Θ\Theta Λ\Lambda Ξ\Xi Π\Pi Σ\Sigma Υ\Upsilon Φ\Phi Ψ\Psi Ω\Omega
    Α\mathrm{A} Β\mathrm{B} Ε\mathrm{E} Ζ\mathrm{Z} Η\mathrm{H} Ι\mathrm{I} Κ\mathrm{K} Μ\mathrm{M} Ν\mathrm{N}
    Ο\mathrm{O} Ρ\mathrm{P} Τ\mathrm{T} Χ\mathrm{X} ℕ\mathbf{N} ℤ\mathbf{Z} ℚ\mathbf{Q} ℝ\mathbf{R} ℓ\ell ℵ\aleph ℘\wp
    << >> || ∣| ≤\le ≥\ge ⩽\le ⩾\ge ≠\ne ≡\equiv ≈\approx ∼\sim ≅\cong ∥\parallel ∞\infty ∅\emptyset ∂\partial
    ∈\in ∉\notin ∋\ni ⊂\subset ⊃\supset ⊆\subseteq ⊇\supseteq ∩\cap ∪\cup ∖\setminus ∀\forall ∃\exists ¬\neg
    ×\times ÷\div ±\pm ∓\mp −- ∗\ast ⋆\star ·\cdot ⋅\cdot ∘\circ •\bullet ∙\bullet √\surd ∑\sum ∏\prod °^\circ ′'
    ∨\vee ∧\wedge ⊻\underline\vee ⊕\oplus ⊖\ominus ⊗\otimes ⊞[+] ⊢\vdash ⊨\models ⊤\top ⊥\bot ⟂\bot
    ⅋\wp ⊸\relbar\joinrel\mathrel\circ →\to ←\gets ↑\uparrow ↓\downarrow ↔\leftrightarrow ↦\mapsto
    ⇒\Rightarrow ⇐\Leftarrow ⇔\Leftrightarrow ⇑\Uparrow ⇓\Downarrow ⌈\lceil ⌉\rceil ⌊\lfloor ⌋\rfloor ⟨\langle ⟩\rangle
    ⁰^0 ¹^1 ²^2 ³^3 ⁴^4 ⁵^5 ⁶^6 ⁷^7 ⁸^8 ⁹^9 ⁿ^n ⁺^+ ⁻^- ₀_0 ₁_1 ₂_2 ₃_3 ₄_4 ₅_5 ₆_6 ₇_7 ₈_8 ₉_9 ₙ_n
    ₊_+
    ½\frac12 ¼\frac14 ¾\frac34 £\mathsterling §\mathsection †\dagger ○\circ ◌\circ ●\bullet ◇\diamond △\triangle
    ♠\spadesuit ♡\heartsuit ♢\diamondsuit ♣\clubsuit │| ║\| ─- ═= ┌+ ┐+ └+ ┘+ ├+ ┤+ ┬+ ┴+ ┼+";

/// The same for running text. The default fonts lack the last few, which are borrowed from the encoding T1.
const LETTERS: &str = r#"
    \\textbackslash{} ~\textasciitilde{} ^\textasciicircum{} "\texttt{\char34} …\ldots{} ‐{-} ‑{-} –{--} —{---}
    ‘{`} ’{'} “{``} ”{''} ¡{!`} ¿{?`} ß\ss{} æ\ae{} Æ\AE{} œ\oe{} Œ\OE{} ø\o{} Ø\O{} ł\l{} Ł\L{} ı\i{}
    █\rule{1ex}{1ex} ■\rule{1ex}{1ex} □\frame{\phantom{\rule{1ex}{1ex}}} ␣\textvisiblespace{}
    ð\UseTextSymbol{T1}\dh{} Ð\UseTextSymbol{T1}\DH{} þ\UseTextSymbol{T1}\th{} Þ\UseTextSymbol{T1}\TH{}
    đ\UseTextSymbol{T1}\dj{} Đ\UseTextSymbol{T1}\DJ{} ŋ\UseTextSymbol{T1}\ng{} Ŋ\UseTextSymbol{T1}\NG{}
    «\UseTextSymbol{T1}\guillemotleft{} »\UseTextSymbol{T1}\guillemotright{}"#;

/// Each with its command for text, which takes only a bare letter, and for formulas.
const ACCENTS_ABOVE: [(char, &str, Option<&str>); 11] = [
    ('\u{300}', r"\`", Some(r"\grave")),
    ('\u{301}', r"\'", Some(r"\acute")),
    ('\u{302}', r"\^", Some(r"\hat")),
    ('\u{303}', r"\~", Some(r"\tilde")),
    ('\u{304}', r"\=", Some(r"\bar")),
    ('\u{306}', r"\u", Some(r"\breve")),
    ('\u{307}', r"\.", Some(r"\dot")),
    ('\u{308}', r#"\""#, Some(r"\ddot")),
    ('\u{30a}', r"\r", Some(r"\mathring")),
    ('\u{30b}', r"\H", None),
    ('\u{30c}', r"\v", Some(r"\check")),
];
const ACCENTS_BELOW: [(char, &str); 5] = [
    ('\u{323}', r"\d"),
    ('\u{326}', r"\textcommabelow"),
    ('\u{327}', r"\c"),
    ('\u{328}', r"\UseTextAccent{T1}\k"),
    ('\u{331}', r"\b"),
];

/// The source that sets this text, on one line. A letter that pdflatex cannot set is a fault that names it.
pub fn latex(text: &str) -> Result<String> {
    let letters: Vec<_> = text.nfc().collect();
    let clusters = letters.chunk_by(|_, &next| is_combining_mark(next));
    clusters.map(|cluster| with_accents(cluster).ok_or_else(|| unset(cluster, text))).collect()
}

/// The source that sets a game's value, given in the textbook's notation, as one formula.
pub fn formula(value: &str) -> Result<String> {
    let sign = |letter: char| {
        Ok(match letter {
            '{' | '}' => format!("\\{letter}"),
            '|' => r"\mid ".to_owned(),
            '*' => r"{\ast}".to_owned(),
            '0'..='9' | '-' | '+' | '/' | ',' | '(' | ')' | ' ' => letter.into(),
            'a'..='z' => format!(r"\mathrm{{{letter}}}"),
            // In braces, an arrow is spaced as a value and not as a relation.
            _ if let Some(source) = entry(SIGNS, letter) => format!("{{{source}}}"),
            _ => format!("\\mbox{{{}}}", latex(&letter.to_string())?),
        })
    };
    Ok(format!("${}$", value.chars().map(sign).collect::<Result<String>>()?))
}

fn entry(table: &'static str, letter: char) -> Option<&'static str> {
    table.split_ascii_whitespace().find_map(|word| word.strip_prefix(letter))
}

fn with_accents(cluster: &[char]) -> Option<String> {
    if let [letter] = *cluster
        && let Some(source) = bare(letter)
    {
        return Some(source);
    }
    let mut parts = cluster.iter().copied().nfd();
    let letter = parts.next()?;
    let (mut source, mut below) = (bare(letter)?, vec![]);
    let mut is_bare = letter.is_alphabetic() && !source.starts_with('$');
    for mark in parts {
        let Some((_, in_text, in_formula)) = ACCENTS_ABOVE.iter().find(|own| own.0 == mark) else {
            below.push(ACCENTS_BELOW.iter().find(|own| own.0 == mark)?.1);
            continue;
        };
        source = match (std::mem::take(&mut is_bare), letter) {
            (true, 'i' | 'j') => format!("{in_text}{{\\{letter}}}"),
            (true, _) => format!("{in_text}{{{source}}}"),
            (false, _) => format!("${}{{\\mbox{{{source}}}}}$", (*in_formula)?),
        };
    }
    Some(below.into_iter().fold(source, |source, accent| format!("{accent}{{{source}}}")))
}

fn bare(letter: char) -> Option<String> {
    Some(match letter {
        '#' | '$' | '%' | '&' | '_' | '{' | '}' => format!("\\{letter}"),
        // After the `\\` that ends a row these would be read as its options, and the others make ligatures.
        '[' | ']' | '*' | '-' | '`' | '\'' => format!("{{{letter}}}"),
        _ if letter.is_control() || letter.is_whitespace() => " ".to_owned(),
        _ if letter.is_ascii() && !r#"<>|\~^""#.contains(letter) => letter.into(),
        // The signs that stand for control characters, in caret notation.
        '␀'..='␟' => latex(&format!("^{}", char::from(b'@' + letter as u8))).ok()?,
        '␡' => latex("^?").ok()?,
        _ => entry(LETTERS, letter)
            .map(str::to_owned)
            .or_else(|| Some(format!("${}$", entry(SIGNS, letter)?)))?,
    })
}

fn unset(cluster: &[char], text: &str) -> Fault {
    let codes: Vec<_> =
        cluster.iter().take(4).map(|&letter| format!("U+{:04X}", u32::from(letter))).collect();
    let (letter, text) = (String::from_iter(cluster.iter().take(4)), super::words::clipped(text, 40));
    Fault::new(format!("LaTeX cannot set the letter `{letter}` ({}) in \"{text}\"", codes.join(" ")))
        .hint("write it in Latin or Greek letters, or choose a format other than LaTeX")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn letters_become_ascii() {
        assert_eq!(latex("δ ≠ Erdős").unwrap(), r"$\delta$ $\ne$ Erd\H{o}s");
        assert_eq!(latex("ï e\u{301} ç ά").unwrap(), r#"\"{\i} \'{e} \c{c} $\acute{\mbox{$\alpha$}}$"#);
        assert_eq!(latex("\\~\n␛").unwrap(), r"\textbackslash{}\textasciitilde{} \textasciicircum{}{[}");
    }

    #[test]
    fn a_letter_that_cannot_be_set_is_named() {
        assert_eq!(
            latex("a猫").unwrap_err().message(),
            "LaTeX cannot set the letter `猫` (U+732B) in \"a猫\""
        );
    }
}
