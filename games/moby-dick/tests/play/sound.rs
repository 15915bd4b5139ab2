//! What is heard, and when.

use std::cell::RefCell;
use std::rc::Rc;

use moby_dick::MobyDick;
use moby_dick::sound::Cue;
use tickwell::Key;

use crate::session::{Session, about_to_win};

fn listening_to(game: MobyDick) -> (Session, Rc<RefCell<Vec<Cue>>>) {
    let received = Rc::new(RefCell::new(Vec::new()));
    let sink = Rc::clone(&received);
    let game = game.on_cue(move |cue| sink.borrow_mut().push(cue));
    (Session::new(game, MobyDick::settings()), received)
}

#[test]
fn each_move_is_heard_once_and_so_is_the_win() {
    let (mut play, received) = listening_to(about_to_win());
    play.win();
    play.wait(3000);
    assert_eq!(*received.borrow(), [Cue::Wash, Cue::Wash, Cue::Wash, Cue::Win]);
}

#[test]
fn an_idle_voyage_has_a_bell_then_blows_and_ends_in_a_loss() {
    let (mut play, received) = listening_to(MobyDick::for_player());
    play.keys(&[Key::Space]);
    play.wait(62_000);
    let received = received.borrow();
    let [Cue::Bell, between @ .., Cue::Loss] = &received[..] else { panic!("{received:?}") };
    assert!((9..=15).contains(&between.len()) && between.iter().all(|it| *it == Cue::Blow));
}

#[test]
fn every_sound_is_audible_and_neither_clips_nor_clicks() {
    for cue in Cue::ALL {
        let samples = cue.samples();
        let peak = samples.iter().fold(0.0, |peak, it| it.abs().max(peak));
        assert!((0.05..0.6).contains(&peak), "{cue:?} peaks at {peak}");
        assert!(samples[0].abs() + samples[samples.len() - 1].abs() < 0.001, "{cue:?}");
    }
}
