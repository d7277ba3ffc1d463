//! Files on their way to and from the bot.

use std::fs;
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use super::discord::Discord;
use super::message::File;

/// The file at a path from `base`, or failing that the one of that name which the bot sent.
pub(super) fn attach(name: &str, base: &Path, discord: &Discord) -> Result<File, String> {
    // The disk comes first, or an edited copy would lose to its original without a word.
    let path = base.join(name);
    let mut bytes = Vec::new();
    match fs::File::open(&path)
        .and_then(|file| file.take(File::MOST_BYTES as u64 + 1).read_to_end(&mut bytes))
    {
        Ok(size) if size > File::MOST_BYTES => {
            Err(format!("Discord takes at most {} MiB.", File::MOST_BYTES >> 20))
        }
        Ok(_) => Ok(File::new(&path.file_name().unwrap_or_default().to_string_lossy(), bytes)),
        Err(error) if error.kind() == ErrorKind::NotFound => discord
            .sent_file(name)
            .ok_or_else(|| "there is no such file, and the bot has sent none.".to_owned()),
        Err(error) => Err(error.to_string()),
    }
}

/// Saves a file in `folder` under a safe name, numbered if a different file has that name.
pub(super) fn save(file: &File, folder: &Path) -> io::Result<PathBuf> {
    fs::create_dir_all(folder)?;
    let safe = |c: char| if c.is_alphanumeric() || "-_.".contains(c) { c } else { '_' };
    let name: String = file.name.chars().map(safe).collect();
    let (stem, extension) = name.rsplit_once('.').unwrap_or((&name, "bin"));
    let stem = Some(stem.trim_matches('.')).filter(|stem| !stem.is_empty()).unwrap_or("file");
    let mut copy = 1;
    loop {
        let number = if copy == 1 { String::new() } else { format!("-{copy}") };
        let path = folder.join(format!("{stem:.48}{number}.{extension:.8}"));
        match fs::File::create_new(&path) {
            Ok(mut new) => return new.write_all(&file.bytes).map(|()| path),
            Err(error) if error.kind() != ErrorKind::AlreadyExists => return Err(error),
            Err(_) if fs::read(&path).is_ok_and(|old| *old == *file.bytes) => return Ok(path),
            Err(_) => copy += 1,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_saved_file_stays_in_its_folder_and_replaces_no_other() {
        let folder = tempfile::tempdir().unwrap();
        let saved = |name, bytes: &[u8]| save(&File::new(name, bytes), folder.path()).unwrap();
        assert_eq!(saved("../a b.json", b"1"), folder.path().join("_a_b.json"));
        assert_eq!(saved("odds.png", b"1"), folder.path().join("odds.png"));
        assert_eq!(saved("odds.png", b"2"), folder.path().join("odds-2.png"));
        assert_eq!(saved("odds.png", b"1"), folder.path().join("odds.png"));
    }
}
