//! Offers each event to the screens, which either use it or let it through to the ticks.

use tickwell::{Button, Context, Event, Flow, Key, States};

use super::MobyDick;
use crate::screens::{self, Choice, Gesture, Page, Screen};

impl MobyDick {
    /// Returns whether the event is kept from the ticks.
    pub(super) fn offer_to_screens(&mut self, event: &Event, cx: &mut Context<Self>) -> bool {
        let gesture = self.menus.gestures.read(event);
        States::route(
            self,
            |game| &game.screens,
            event,
            |game, page| game.offer(page, event, gesture, cx),
        )
    }

    fn offer(
        &mut self,
        page: Page,
        event: &Event,
        gesture: Option<Gesture>,
        cx: &mut Context<Self>,
    ) -> Flow {
        let is_key = matches!(event, Event::Pressed(Button::Key(_)));
        match (page.screen, gesture) {
            (_, Some(Gesture::Fullscreen)) => cx.set_fullscreen(!cx.is_fullscreen()),
            (Screen::Title | Screen::Play | Screen::End, Some(Gesture::Back)) if is_key => {
                cx.exit()
            }
            (Screen::Play, _) => return Flow::Play,
            (Screen::Title | Screen::End, _) if *event == Event::press(Key::Space) => {
                self.choose(Choice::Sail, cx);
            }
            // A tick sets sail, and the same press is then the ship's first move.
            (Screen::Title | Screen::End, None | Some(Gesture::Move(_))) if is_key => {
                return Flow::Play;
            }
            (Screen::Title | Screen::End, Some(Gesture::Back)) => {}
            (Screen::End, Some(Gesture::Move(_) | Gesture::Click(_) | Gesture::Point(_)))
                if self.is_last_of_the_chase(cx) => {}
            (Screen::Rebind(_), Some(Gesture::Back | Gesture::Click(_))) => self.go_back(cx),
            (Screen::Rebind(steer), _) => {
                if let Some(binding) = self.menus.capture.offer(event) {
                    self.change_bindings(|bindings| steer.rebind(bindings, binding), cx);
                    self.go_back(cx);
                }
            }
            (screen, _) => {
                let is_typing = screen == Screen::Name && self.menus.name.take(event);
                if let Some(gesture) = gesture.filter(|_| !is_typing) {
                    self.work_menu(page, gesture, cx);
                }
            }
        }
        Flow::Take
    }

    fn work_menu(&mut self, page: Page, gesture: Gesture, cx: &mut Context<Self>) {
        let buttons = self.menu_layout().buttons(page.screen);
        let focus = match gesture {
            Gesture::Back => return self.go_back(cx),
            Gesture::Fullscreen => return,
            Gesture::Confirm => Some(page.focus),
            Gesture::Tab(way) => Some(screens::cycle(&buttons, page.focus, way)),
            Gesture::Move(way) => Some(screens::neighbour(&buttons, page.focus, way)),
            Gesture::Point(at) | Gesture::Click(at) => {
                buttons.iter().position(|it| it.area.contains(at))
            }
        };
        let (Some(focus), Some(top)) = (focus, self.screens.top_mut()) else { return };
        top.focus = focus;
        if let (Gesture::Confirm | Gesture::Click(_), Some(button)) = (gesture, buttons.get(focus))
        {
            self.choose(button.choice, cx);
        }
    }
}
