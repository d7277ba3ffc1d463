//! What a transcript cannot show: files, limits, suggestions and stored formats.

mod adventures;
mod charts;
mod classes;
mod erasure;
mod game;
mod gate;
mod import;
mod limits;
mod long_lists;
mod maps;
mod moving;
mod panels;
mod posts;
mod recorded_rows;
mod rule_set_rows;
mod stored_formats;
mod suggestions;
