//! Summing up an entry that is too long to keep whole.

use super::log::Entry;
use crate::secret::Secret;
use crate::text::grouped;

/// Bytes kept at each end. The start says what was done, and the end how things stand.
const KEPT: usize = 16 << 10;

/// Cuts between lines where it can.
fn summary(text: &str) -> String {
    let (start, end) = (text.floor_char_boundary(KEPT), text.ceil_char_boundary(text.len() - KEPT));
    let (start, end) = (&text[..start], &text[end..]);
    let start = start.rsplit_once('\n').map_or(start, |(lines, _)| lines);
    let end = end.split_once('\n').map_or(end, |(_, lines)| lines);
    let left_out = text[start.len()..text.len() - end.len()].trim_matches('\n').lines().count();
    format!("{start}\n… and {} more lines, too many to keep, and then:\n{end}", grouped(left_out as i64))
}

impl Entry {
    /// Sums up each of its texts that has more than `most` bytes. Returns the bytes that they had.
    pub fn sum_up_past(&mut self, most: usize) -> usize {
        #[expect(clippy::disallowed_methods, reason = "it goes straight back into a secret")]
        let texts = [self.public.as_ref(), self.gm.as_ref().map(Secret::disclose)];
        let bytes = texts.iter().flatten().map(|text| text.len()).sum();
        let [public, gm] =
            texts.map(|text| text.filter(|it| it.len() > most.max(2 * KEPT)).map(|it| summary(it)));
        self.public = public.or(self.public.take());
        self.gm = gm.map(Secret::new).or(self.gm.take());
        bytes
    }
}
