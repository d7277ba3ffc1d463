//! Every chart is a picture, with words for those who cannot see it.

use std::io::Cursor;

use super::game::{Game, PLAIN, assert_says};

#[tokio::test]
async fn each_chart_is_a_png_with_its_figures_in_the_alt_text() {
    let mut game = Game::barrow().await;
    game.play(&format!(
        "as ana
        /gear add sword
        /roll 40d6
        in inn
        /campaign create Coast hyborian
        /char create Thessa sorcerer level:3 {PLAIN} hp:8"
    ))
    .await;
    for (place, line, figure) in [
        ("table", "/odds roll 4d6k3>=15", "23.1%"),
        ("table", "/odds levelup", "76.6%"),
        ("table", "/odds attack ac:5", "35.0%"),
        ("table", "/stats player:ana", "40 throws"),
        ("inn", "/odds cast level:2", "3.0%"),
        ("inn", "/odds rest", "7.5"),
        ("dm", "/odds roll 100d100", "5050"),
    ] {
        game.play(&format!("in {place}")).await;
        let turn = game.turn(line).await;
        let [file] = &turn.messages[0].message.files[..] else { panic!("{turn}") };
        assert!(file.name.ends_with(".png"));
        assert_says(&file.alt.as_ref().unwrap().replace(',', ""), &[figure]);

        let mut reader = png::Decoder::new(Cursor::new(&file.bytes)).read_info().unwrap();
        let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
        let frame = reader.next_frame(&mut pixels).unwrap();
        let mut rows = pixels.chunks(frame.line_size);
        let top = rows.next().unwrap();
        assert!(rows.filter(|row| *row != top).count() > frame.height as usize / 2, "{line} is blank");
    }
}
