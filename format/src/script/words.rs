//! The words of a line. A word with spaces in it is quoted, as in JSON.

use std::borrow::Cow;
use std::fmt;
use std::str::FromStr;

#[derive(Clone, Debug)]
pub struct Word<'a> {
    pub text: Cow<'a, str>,
    pub quoted: bool,
}

/// What is left of a line. Errors are causes, to follow the line's number.
pub struct Words<'a>(pub &'a str);

impl Word<'_> {
    /// Whether this spells a name, in any case and with `_` for a space.
    pub fn is(&self, name: &str) -> bool {
        fn plain(text: &str) -> impl Iterator<Item = char> {
            text.chars().flat_map(char::to_lowercase).map(|c| if c == ' ' { '_' } else { c })
        }
        plain(&self.text).eq(plain(name))
    }

    /// The word as a number or the like, with a point or a comma before its decimals.
    pub fn parsed<T: FromStr>(&self, what: &str) -> Result<T, String> {
        self.text.replace(',', ".").parse().map_err(|_| format!("{self} is not {what}"))
    }
}

impl fmt::Display for Word<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}", self.text)
    }
}

impl<'a> Words<'a> {
    /// The next word, unless the line ends or a comment starts.
    pub fn optional(&mut self) -> Result<Option<Word<'a>>, String> {
        let rest = self.0.trim_start();
        if rest.is_empty() || rest.starts_with('#') {
            return Ok(None);
        }
        let quoted = rest.starts_with('"');
        let (text, after) = if quoted {
            let (text, after) = quotation(rest)?;
            (text.into(), after)
        } else {
            let (text, after) = rest.split_at(rest.find(char::is_whitespace).unwrap_or(rest.len()));
            (text.into(), after)
        };
        self.0 = after;
        Ok(Some(Word { text, quoted }))
    }

    pub fn required(&mut self, what: &str) -> Result<Word<'a>, String> {
        self.optional()?.ok_or_else(|| format!("the line stops before {what}"))
    }

    pub fn parsed<T: FromStr>(&mut self, what: &str) -> Result<T, String> {
        self.required(what)?.parsed(what)
    }

    /// The rest of the line as it stands, up to a `#` that stands alone; or one quoted word.
    pub fn phrase(&mut self, what: &str) -> Result<Cow<'a, str>, String> {
        let rest = self.0.trim_start();
        if rest.starts_with('"') {
            return Ok(self.required(what)?.text);
        }
        let stands_alone = |&at: &usize| {
            let neighbours = [rest[..at].chars().next_back(), rest[at + 1..].chars().next()];
            neighbours.into_iter().flatten().all(char::is_whitespace)
        };
        let end = rest.match_indices('#').map(|(at, _)| at).find(stands_alone);
        self.0 = "";
        match rest[..end.unwrap_or(rest.len())].trim_end() {
            "" => Err(format!("the line stops before {what}")),
            phrase => Ok(phrase.into()),
        }
    }

    pub fn end(mut self) -> Result<(), String> {
        self.optional()?.map_or(Ok(()), |word| Err(format!("{word} is one word too many")))
    }
}

/// A JSON string from the start of the text, and what follows it.
pub fn quotation(text: &str) -> Result<(String, &str), String> {
    let mut strings = serde_json::Deserializer::from_str(text).into_iter::<String>();
    let string = strings.next().and_then(Result::ok);
    let string = string.ok_or("a quotation is not closed, or has a stray backslash")?;
    Ok((string, text[strings.byte_offset()..].trim_start()))
}

/// Text as one word.
pub fn word(text: &str) -> Cow<'_, str> {
    let is_bare = !text.is_empty()
        && !text.starts_with(['#', '"'])
        && !text.contains(|c: char| c.is_whitespace() || c.is_control());
    if is_bare { text.into() } else { quoted(text).into() }
}

pub fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}
