//! A post as the Markdown parser needs it: no byte-order mark, no lone CR, plain spaces, and `>` for
//! `&gt;` in margins.

use std::ops::Range;

use crate::post::copied;

pub struct Tidy {
    pub text: String,
    /// For each of its bytes, and for its end, the offset in the post.
    offsets: Vec<u32>,
}

impl Tidy {
    pub fn new(post: &str) -> Tidy {
        let mut tidy = Tidy { text: String::with_capacity(post.len()), offsets: Vec::with_capacity(post.len() + 1) };
        let mut is_in_margin = true;
        for seen in copied::characters(post, post.len() - post.trim_start_matches('\u{feff}').len()..post.len()) {
            let written = match (&post[seen.range.clone()], seen.character) {
                ("\r", _) if !post[seen.range.end..].starts_with('\n') => "\n",
                (_, ' ') => " ",
                (_, '>') if is_in_margin => ">",
                (written, _) => written,
            };
            is_in_margin = written == "\n" || (is_in_margin && matches!(written, " " | "\t" | ">"));
            tidy.text.push_str(written);
            tidy.offsets.extend((seen.range.start as u32..).take(written.len()));
        }
        tidy.offsets.push(post.len() as u32);
        tidy
    }

    pub fn original(&self, range: Range<usize>) -> Range<usize> {
        self.offsets[range.start] as usize..self.offsets[range.end] as usize
    }

    /// The tidy text for a range of the post.
    pub fn part(&self, original: Range<usize>) -> &str {
        let at = |offset: usize| self.offsets.partition_point(|&known| (known as usize) < offset);
        self.text.get(at(original.start)..at(original.end)).unwrap_or_default()
    }
}
