//! No text makes the reader panic or hang, and whatever it reads is downloaded and read back the same.

#![no_main]

use hireling::testing::reading::adventure::{Bestiary, Listed, adventure, download};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut bestiary = Bestiary::default();
    for name in ["Orc", "Giant Rat"] {
        bestiary.add(name, Listed { name: name.to_owned(), usual: Some("2d4".to_owned()), line: None });
    }
    let _ = download::read(text);
    let Ok(mut read) = adventure(text, &bestiary).map(|it| it.adventure) else { return };
    read.tidy();
    if !download::is_one(text) {
        assert_eq!(download::read(&download::write(&read)).expect("a download can be read"), read);
    }
});
