//! `/map`: drawn where it holds up no other command.

use super::reply::{Failure, Replied, Reply};
use super::run::{Asker, Session};
use super::solve::elsewhere;
use crate::game::map::sight;
use crate::post::Post;
use crate::view::buttons::Press;
use crate::view::pen::Sight;

pub async fn show(asker: &dyn Asker, adventure: Option<String>) -> Replied {
    let (map, is_gm) = Session::begin(asker).await?.look(|visit| {
        let play = visit.play()?;
        Ok((sight::whole(&play, adventure.as_deref())?, play.is_gm()))
    })?;
    let fault = || Failure::Fault("a map could not be drawn".to_owned());
    let (text, picture) = map.shown(Sight::of(is_gm)).ok_or_else(fault)?;
    let file = elsewhere(asker, move || picture.file()).await?.ok_or_else(fault)?;
    let buttons = is_gm.then(|| Press::MapControls.button("Show or hide rooms")).into_iter().collect();
    Ok(Reply { private: Some(Post { buttons, ..Post::text(text) }), files: vec![file], ..Reply::default() })
}
