//! Just enough of a WGSL tokenizer to find names and comments. The tokens, joined, are the source.

#[derive(Clone, Copy, PartialEq)]
pub enum TokenKind {
    /// A name, keyword or run of digits.
    Word,
    /// Any other single character.
    Sign,
    Space,
    Comment,
}

#[derive(Clone, Copy)]
pub struct Token<'a> {
    pub kind: TokenKind,
    pub text: &'a str,
    /// Counted from 1.
    pub line: usize,
}

impl Token<'_> {
    pub fn is_code(&self) -> bool {
        matches!(self.kind, TokenKind::Word | TokenKind::Sign)
    }
}

/// Also the unseen characters that come along with text from web pages and word processors.
pub fn is_space(c: char) -> bool {
    matches!(c as u32, 0..=0x20 | 0x85 | 0xa0 | 0x2000..=0x200f | 0x2028..=0x202f | 0x3000 | 0xfeff)
}

/// As editors count them: LF, CR LF, or CR alone.
pub fn line_breaks(text: &str) -> usize {
    let bytes = text.as_bytes();
    (0..bytes.len()).filter(|&at| bytes[at] == b'\n' || bytes[at] == b'\r' && bytes.get(at + 1) != Some(&b'\n')).count()
}

pub fn tokens(source: &str) -> Vec<Token<'_>> {
    let is_word = |c: char| c.is_ascii_alphanumeric() || c == '_' || !c.is_ascii() && !is_space(c);
    let mut all = Vec::new();
    let (mut rest, mut line) = (source, 1);
    while let Some(first) = rest.chars().next() {
        let run = |class: &dyn Fn(char) -> bool| rest.chars().take_while(|&c| class(c)).map(char::len_utf8).sum();
        let (kind, length) = match rest.as_bytes() {
            [b'/', b'/', ..] => (TokenKind::Comment, run(&|c| c != '\n' && c != '\r')),
            // One that is never closed becomes one long sign, for the parser to point at.
            bytes @ [b'/', b'*', ..] => {
                block_comment(bytes).map_or((TokenKind::Sign, rest.len()), |end| (TokenKind::Comment, end))
            }
            _ if is_word(first) => (TokenKind::Word, run(&is_word)),
            _ if is_space(first) => (TokenKind::Space, run(&is_space)),
            _ => (TokenKind::Sign, 1),
        };
        let text;
        (text, rest) = rest.split_at(length);
        all.push(Token { kind, text, line });
        line += line_breaks(text);
    }
    all
}

/// Its length. Block comments nest.
fn block_comment(bytes: &[u8]) -> Option<usize> {
    let (mut depth, mut at) = (1, 2);
    while depth > 0 {
        let change = match bytes[at..] {
            [] => return None,
            [b'/', b'*', ..] => 1,
            [b'*', b'/', ..] => -1,
            _ => 0,
        };
        depth += change;
        at += 1 + usize::from(change != 0);
    }
    Some(at)
}
