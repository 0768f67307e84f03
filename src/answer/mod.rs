//! A result that stands by itself: typed data and a document, from which every format is written.

mod data;
mod format;

use std::borrow::Cow;
use std::fmt;

use self::data::Dialect;
pub use self::data::{Data, Elements, Fields, Nest, Notch, Pairs, Seal, Tape, UNOPENED, Wording};
pub use self::format::{Facet, FileFormat, Format, Profile, SHEETS};
use crate::diagnostic::{Diagnostic, Fault, Location, Result, Sources, printable};
use crate::render::colour::Paint;
use crate::render::document::{Block, Document, painted};
use crate::render::html::html;
use crate::render::layout::Layout;
use crate::render::paper::{self, Captioned};
use crate::render::sheet::{Cell, Sheet, separated};

/// A value, a report or a printed line. It needs nothing of the session that made it.
///
/// It displays in that session's format and colours. The default is the answer to no question: it has
/// [`Data::Nothing`], and displays as an empty string in every format.
///
/// ```
/// use kalmar::{Block, Data, FileFormat, Session};
///
/// let mut session = Session::builder().build();
/// let answer = session.eval(r#"[inf, "inf", nim(2)]"#)?;
/// assert_eq!(answer.to_string(), r#"[inf, "inf", nim(2)]"#);
/// let Data::List(items) = answer.data() else { panic!() };
/// assert!(items.eq([Data::Infinity, Data::Text("inf"), Data::Position("nim(2)")]));
///
/// assert_eq!(session.eval("period(kayles)")?.data().field("period"), Some(Data::Number(12)));
///
/// let table = session.eval("table(n * n for n in 2..3)")?;
/// assert!(matches!(table.document().body[..], [Block::Table(_)]));
/// assert_eq!(table.render(FileFormat::BFile)?, b"2 4\n3 9\n");
/// # Ok::<(), kalmar::Diagnostic>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Answer {
    pub(crate) topic: Topic,
    pub(crate) tape: Tape,
    /// Without a body, the text is written from the tape.
    pub(crate) document: Box<Document>,
    pub(crate) left_out: Vec<Facet>,
    pub(crate) causes: Vec<Location>,
    /// That of a figure.
    pub(crate) layout: Option<Box<Layout>>,
    pub(crate) format: Format,
    pub(crate) paint: Paint,
    /// Whether it displays after an empty line.
    pub(crate) is_spaced: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Topic {
    #[default]
    Value,
    /// What `print` prints. Unless that is one value, the data is a list of them.
    Line { is_single: bool },
    /// The last block of an old report says that it is.
    Report { profile: Profile, is_old: bool },
}

impl Answer {
    /// The typed value. A report is a [`Data::Record`] with the members that JSON shows, and so is a position
    /// by itself, which gives `position`, `outcome`, `grundy`, `ks` and `best`; or if it is partizan, `position`,
    /// `outcome`, `value`, `mean`, `temperature`, `best_left` and `best_right`. A line that `print` prints is
    /// its one value, or a list of them.
    ///
    /// A report pays in full only for what the session's format shows. The rest is left out if it is large,
    /// which starts at some ten thousand cells. Its data then has only the fields that a program can read, or,
    /// if these are large too, is [`Data::Nothing`]. With [`Format::Json`] the data is always whole, and
    /// [`Session::eval_with`](crate::Session::eval_with) gives all of every report.
    pub fn data(&self) -> Data<'_> {
        self.tape.whole().next().unwrap_or(Data::Nothing)
    }

    /// For the source of a board, position, ruleset or function in the data of [`Session::eval_with`](crate::Session::eval_with):
    /// what lets it go back in, as [`Given::Sealed`](crate::Given::Sealed).
    pub fn seal(&self, source: &str) -> Option<Seal> {
        self.tape.seals.get(source).copied()
    }

    /// For a diff, the `move` lines of the user's own that it names as the cause, so that an editor can mark them.
    pub fn causes(&self) -> &[Location] {
        &self.causes
    }

    /// The document as one `<div>` for a page that has [`HTML_STYLE`](crate::HTML_STYLE): styled text, tables, and pictures
    /// as SVG. The middle of a large table is left out, and the end of a very long text.
    pub fn html(&self) -> String {
        let document = self.document();
        let has_picture = document.body.iter().any(|block| matches!(block, Block::Picture(_)));
        match &document.appendix {
            Some(block @ Block::Picture(picture)) if !has_picture => {
                // The body ends with the same board in letters.
                let rest = document.body.len().saturating_sub(picture.is_position().into());
                let (rest, age) =
                    if self.is_old() { (rest.saturating_sub(1), document.body.last()) } else { (rest, None) };
                html(&Vec::from_iter(document.body[..rest].iter().chain([block]).chain(age).cloned()))
            }
            _ => html(&document.body),
        }
    }

    /// The formats that [`Self::render`] has for this answer. It may still refuse a table that does not suit one, such as a
    /// b-file with two columns of values.
    pub fn formats(&self) -> Vec<FileFormat> {
        use FileFormat::*;
        let mut formats = vec![Text, Json, Csv, Tsv];
        if let Topic::Report { profile, .. } = self.topic {
            formats.extend(profile.files().into_iter().filter(|own| !matches!(own, Json | Csv | Tsv)));
        }
        formats.retain(|&format| self.admit(format).is_ok());
        formats
    }

    /// The answer as styled text, tables and pictures.
    ///
    /// A large report has its body only with [`Format::Text`], and its rows as an appendix only with
    /// [`Format::Csv`].
    pub fn document(&self) -> Cow<'_, Document> {
        match self.topic {
            Topic::Value | Topic::Line { .. } if self.document.body.is_empty() && self.is_something() => {
                let body = vec![Block::Verbatim(printable(&self.text(Paint::PLAIN)).into())];
                Cow::Owned(Document { body, appendix: None })
            }
            _ => Cow::Borrowed(&self.document),
        }
    }

    /// The contents of a file: what `save` writes, where it takes this answer. Any answer can be text, JSON, CSV or TSV.
    ///
    /// It fails if the answer has no such form, or if what the format shows was left out: see [`Self::data`].
    pub fn render(&self, format: FileFormat) -> Result<Vec<u8>, Diagnostic> {
        self.file(format).map_err(|fault| Diagnostic::new([fault], &Sources::default()))
    }

    /// Words for people, whatever the session's format.
    pub(crate) fn said(body: Vec<Block>, paint: Paint) -> Self {
        let document = Box::new(Document { body, appendix: None });
        Self { topic: Topic::Line { is_single: true }, document, paint, ..Self::default() }
    }

    /// Refuses a format that this answer has nothing for.
    fn admit(&self, format: FileFormat) -> Result<()> {
        use FileFormat::*;
        let (needs, is_offered) = match self.topic {
            Topic::Report { profile, .. } => (profile.needs(format), profile.files().contains(&format)),
            _ => (if format == Json { &[Facet::Data][..] } else { &[] }, false),
        };
        if !is_offered && !matches!(format, Text | Json | Csv | Tsv) {
            return Err(unfit(format));
        }
        if needs.iter().any(|facet| self.left_out.contains(facet))
            || format == Json && self.tape.has_unopened()
        {
            return Err(Fault::new(format!("what {format:?} shows was left out of this answer"))
                .hint("use `save`, or a session that has this format"));
        }
        match format {
            Svg | Tikz | Dot | Walnut if self.document.appendix.is_none() && self.is_proof() => {
                let fault = Fault::new("there is no automaton to save, since nothing was proved");
                Err(fault.hint("test the report's field `proved` first"))
            }
            Source if self.document.appendix.is_none() => {
                let fault = Fault::new("there is no source to save, since no formula was found");
                Err(fault.hint("test the report's field `found` first"))
            }
            _ => Ok(()),
        }
    }

    pub(crate) fn file(&self, format: FileFormat) -> Result<Vec<u8>> {
        use FileFormat::*;
        self.admit(format)?;
        let unfit = || unfit(format);
        let picture = || {
            let mut blocks = self.document.body.iter().chain(&self.document.appendix);
            blocks.find_map(|block| if let Block::Picture(picture) = block { Some(picture) } else { None })
        };
        let text = match format {
            Walnut => picture().and_then(|picture| picture.walnut()).ok_or_else(unfit)?,
            Png => return picture().and_then(|picture| picture.png()).ok_or_else(unfit),
            Svg => picture().ok_or_else(unfit)?.svg(),
            Tikz => picture().and_then(|picture| picture.tikz()).ok_or_else(unfit)??,
            Dot => picture().and_then(|picture| picture.dot()).ok_or_else(unfit)?,
            Text => self.text(Paint { colour: false, ..self.paint }) + "\n",
            Json if !self.is_something() => "null\n".to_owned(),
            Json => format!("{}\n", fmt::from_fn(|out| self.tape.whole().write(Dialect::Json, out))),
            Csv => self.separated(b','),
            Tsv => self.separated(b'\t'),
            Markdown => paper::markdown(self.title(), &self.tables()),
            Tex => paper::tex(self.title(), &self.tables())?,
            BFile => self.sheet().b_file().ok_or_else(|| {
                Fault::new("a b-file holds one number for each index, and the index counts up by one")
                    .hint("save a table such as `table(grundy(kayles(n)) for n in 0..99)`, or use `.csv`")
            })?,
            Source => painted(self.document.appendix.as_slice(), Paint::PLAIN),
        };
        Ok(text.into_bytes())
    }

    fn is_old(&self) -> bool {
        matches!(self.topic, Topic::Report { is_old: true, .. })
    }

    fn is_proof(&self) -> bool {
        matches!(self.topic, Topic::Report { profile, .. } if profile.formats.contains(&FileFormat::Walnut))
    }

    fn is_something(&self) -> bool {
        self.data() != Data::Nothing
    }

    /// The values of a printed line.
    fn printed(&self) -> impl Iterator<Item = Elements<'_>> {
        let whole = self.tape.whole();
        if self.topic == (Topic::Line { is_single: true }) { whole } else { whole.inner() }.singly()
    }

    fn text(&self, paint: Paint) -> String {
        let plain = match (self.topic, &self.document.body[..]) {
            (Topic::Value, []) => self.data().to_string(),
            (Topic::Line { .. }, []) => {
                self.printed().map(|item| item.unquoted()).collect::<Vec<_>>().join(" ")
            }
            (Topic::Value | Topic::Line { .. }, body) => return painted(body, paint),
            (Topic::Report { .. }, body) => {
                let mut text = painted(body, paint);
                text.truncate(text.trim_end().len());
                return text;
            }
        };
        // Among colours, whoever shows a user's text could not tell its control characters from those.
        if paint.colour { printable(&plain) } else { plain }
    }

    /// A list or set has a row for each item, and an item that is a list a cell for each of its own.
    /// A map has a row for each key, with its value.
    fn separated(&self, delimiter: u8) -> String {
        fn spread(item: Elements<'_>) -> impl Iterator<Item = Elements<'_>> {
            let is_many = matches!(item.clone().next(), Some(Data::List(_) | Data::Set(_)));
            if is_many { item.inner() } else { item }.singly()
        }
        match self.topic {
            Topic::Value if let Data::Map(_) = self.data() => {
                let mut cells = self.tape.whole().inner().singly().map(cell);
                separated(std::iter::from_fn(|| Some([cells.next()?, cells.next()?])), delimiter)
            }
            Topic::Value => separated(spread(self.tape.whole()).map(|row| spread(row).map(cell)), delimiter),
            Topic::Line { .. } => separated([self.printed().map(cell)], delimiter),
            Topic::Report { .. } => {
                let sheet = self.sheet();
                separated([&sheet.columns].into_iter().chain(&sheet.rows), delimiter)
            }
        }
    }

    /// A report's own rows, or else the one row of its fields, or else its text as one cell.
    fn sheet(&self) -> Cow<'_, Sheet> {
        let (fields, is_old) = match (self.topic, &self.document.appendix) {
            (_, Some(Block::Table(sheet) | Block::Tables(sheet, _))) => return Cow::Borrowed(sheet),
            (Topic::Report { profile, is_old }, _) => (profile.fields, is_old),
            _ => (&[][..], false),
        };
        if fields.is_empty() {
            let body = &self.document.body[..self.document.body.len().saturating_sub(is_old.into())];
            return Cow::Owned(Sheet { columns: vec![painted(body, Paint::PLAIN).into()], rows: vec![] });
        }
        let values = self.tape.whole().inner().singly().skip(1).step_by(2);
        let rows = vec![values.take(fields.len()).map(cell).collect()];
        Cow::Owned(Sheet { columns: fields.iter().map(|&name| name.into()).collect(), rows })
    }

    fn title(&self) -> Option<&str> {
        self.layout.as_ref()?.title.as_deref()
    }

    /// Those that were made for paper; the body's grids, if there is just one or a figure has arranged them; or else the rows.
    fn tables(&self) -> Vec<Captioned<'_>> {
        if let Some(Block::Tables(_, tables)) = &self.document.appendix {
            return tables.iter().map(|table| (None, Cow::Borrowed(table))).collect();
        }
        let blocks = self.document.body.iter();
        let grids: Vec<_> = blocks
            .filter_map(|block| if let Block::Grid(grid) = block { Some(grid) } else { None })
            .collect();
        if grids.is_empty() || grids.len() > 1 && self.layout.is_none() {
            return vec![(None, self.sheet())];
        }
        let is_alone = grids.len() == 1;
        let tables = grids
            .into_iter()
            .map(|grid| ((grid.is_named || !is_alone).then_some(&*grid.title), Cow::Borrowed(&grid.sheet)));
        tables.collect()
    }
}

fn unfit(format: FileFormat) -> Fault {
    Fault::new(format!("this answer cannot be written as {format:?}"))
}

fn cell(item: Elements) -> Cell {
    match item.clone().next() {
        Some(Data::Number(number)) => number.into(),
        Some(Data::BigNumber(digits)) => Cell::BigNumber(digits.to_owned()),
        Some(Data::Fraction(source)) => Cell::Fraction(source.to_owned()),
        _ => item.unquoted().into(),
    }
}

impl fmt::Display for Answer {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(if self.is_spaced { "\n" } else { "" })?;
        match (self.format, self.topic) {
            (Format::Json, _) => self.tape.whole().write(Dialect::Json, out),
            (Format::Csv, Topic::Report { .. }) => out.pad(self.separated(b',').trim_end()),
            (Format::Csv, _) => out.pad(self.separated(b',').trim_end_matches(['\r', '\n'])),
            // A long list goes out as it is written, with no copy in between.
            (Format::Text, Topic::Value) if !self.paint.colour && self.document.body.is_empty() => {
                self.data().fmt(out)
            }
            (Format::Text, _) => out.pad(&self.text(self.paint)),
        }
    }
}
