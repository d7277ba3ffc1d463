//! What a transcript cannot show: files, limits, suggestions and stored formats.
