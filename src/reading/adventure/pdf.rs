//! The text layer of a PDF. A bad file can make this loop, or exhaust its stack or memory, so the bot runs it in
//! a process of its own.

use std::panic::{AssertUnwindSafe, catch_unwind};

use pdf_extract::{Document, PlainTextOutput, output_doc_page};
use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

use super::model::TEXT_BYTES;
use crate::refusal::Mistake;

/// Stands in the text for a page that could not be read.
pub const UNREAD_PAGE: &str = "(This page of the PDF could not be read.)";
/// With fewer letters than this on an average page, the pages are pictures.
const FEWEST_LETTERS: usize = 40;

#[derive(Debug, PartialEq, Serialize, Deserialize, thiserror::Error)]
pub enum BadPdf {
    #[error("That PDF is locked with a password. Open it, save a copy with none, and import that.")]
    Locked,
    #[error(
        "That PDF is a scan: its pages are pictures, with no text in them. Run it through text recognition (OCR), and import the result."
    )]
    Scan,
    #[error(
        "That PDF is damaged, or too intricate to read. Open it, copy its text into a text file, and import that."
    )]
    Unreadable,
    #[error("That PDF has over {} MiB of text. Import one part of it at a time.", TEXT_BYTES.most >> 20)]
    TooLong,
}

impl Mistake for BadPdf {}

pub fn is_one(bytes: &[u8]) -> bool {
    bytes.starts_with(b"%PDF-")
}

/// With a form feed after each page.
pub fn text(bytes: &[u8]) -> Result<String, BadPdf> {
    let document = Document::load_mem(bytes).map_err(|_| BadPdf::Unreadable)?;
    // One that only forbids changes has been opened by now.
    if document.is_encrypted() {
        return Err(BadPdf::Locked);
    }
    let (pages, mut text, mut unread) = (document.get_pages(), String::new(), 0);
    for number in pages.keys() {
        let mut page = String::new();
        let read =
            AssertUnwindSafe(|| output_doc_page(&document, &mut PlainTextOutput::new(&mut page), *number));
        if !matches!(catch_unwind(read), Ok(Ok(()))) {
            (page, unread) = (format!("{page}\n\n{UNREAD_PAGE}\n"), unread + 1);
        }
        for c in page.chars().chain(['\u{c}']) {
            if ('ﬀ'..='ﬆ').contains(&c) { text.extend(c.nfkc()) } else { text.push(c) }
        }
        TEXT_BYTES.check(text.len()).map_err(|_| BadPdf::TooLong)?;
    }
    match text.chars().filter(|c| c.is_alphabetic()).count() {
        _ if unread == pages.len() => Err(BadPdf::Unreadable),
        letters if letters < FEWEST_LETTERS * pages.len() => Err(BadPdf::Scan),
        _ => Ok(text),
    }
}
