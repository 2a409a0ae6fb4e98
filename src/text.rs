//! Building text without `core::fmt` and the generic `concat`, which together weigh two kilobytes of the download.

pub fn concat(pieces: &[&str]) -> String {
    let mut text = String::new();
    for piece in pieces {
        text += piece;
    }
    text
}

pub fn digits(number: usize) -> String {
    let mut text = if number >= 10 { digits(number / 10) } else { String::new() };
    text += &"0123456789"[number % 10..][..1];
    text
}

/// The names as a list. A plain loop is a third the size of `collect`, or of a `dyn Iterator`'s methods.
pub fn names<'a, T: AsRef<str> + ?Sized + 'a>(items: impl IntoIterator<Item = &'a T>) -> Vec<&'a str> {
    let mut names = Vec::new();
    for item in items {
        names.push(item.as_ref());
    }
    names
}
