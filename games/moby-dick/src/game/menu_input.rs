//! Offers each event to the screens, which either use it or let it through to the ticks.

use tickwell::{Button, Context, Event, Flow, Key, States};

use super::MobyDick;
use crate::screens::{self, Choice, MenuCommand, Page, Screen};

impl MobyDick {
    /// Returns whether the event is kept from the ticks.
    pub(super) fn offer_to_screens(&mut self, event: &Event, cx: &mut Context<Self>) -> bool {
        let command = self.menus.command_reader.read(event);
        States::route(
            self,
            |game| &game.hunt.screens,
            event,
            |game, page| game.offer_to_page(page, event, command, cx),
        )
    }

    fn offer_to_page(
        &mut self,
        page: Page,
        event: &Event,
        command: Option<MenuCommand>,
        cx: &mut Context<Self>,
    ) -> Flow {
        let is_key = matches!(event, Event::Pressed(Button::Key(_)));
        match (page.screen, command) {
            (_, Some(MenuCommand::Fullscreen)) => cx.set_fullscreen(!cx.is_fullscreen()),
            (Screen::Title | Screen::Play | Screen::End, Some(MenuCommand::Back)) if is_key => {
                cx.exit()
            }
            (Screen::Play, _) => return Flow::Play,
            (Screen::Title | Screen::End, _) if *event == Event::press(Key::Space) => {
                self.choose(Choice::Sail, cx);
            }
            // The key goes through to the ticks, where it starts the voyage and is also the ship's
            // first move.
            (Screen::Title | Screen::End, None | Some(MenuCommand::Move(_))) if is_key => {
                return Flow::Play;
            }
            (Screen::Title | Screen::End, Some(MenuCommand::Back)) => {}
            (
                Screen::End,
                Some(MenuCommand::Move(_) | MenuCommand::Click(_) | MenuCommand::Point(_)),
            ) if self.has_just_ended(cx) => {}
            (Screen::Rebind(_), Some(MenuCommand::Back | MenuCommand::Click(_))) => {
                self.go_back(cx)
            }
            (Screen::Rebind(steer), _) => {
                if let Some(binding) = self.menus.capture.offer(event) {
                    self.change_bindings(|bindings| steer.rebind(bindings, binding), cx);
                    self.go_back(cx);
                }
            }
            (screen, _) => {
                let is_typing = screen == Screen::Name && self.menus.name.handle_event(event);
                if let Some(command) = command.filter(|_| !is_typing) {
                    self.navigate_menu(page, command, cx);
                }
            }
        }
        Flow::Take
    }

    fn navigate_menu(&mut self, page: Page, command: MenuCommand, cx: &mut Context<Self>) {
        let buttons = self.menu_layout().buttons(page.screen);
        let focus = match command {
            MenuCommand::Back => return self.go_back(cx),
            MenuCommand::Fullscreen => return,
            MenuCommand::Confirm => Some(page.focus),
            MenuCommand::Tab(way) => Some(screens::cycle(&buttons, page.focus, way)),
            MenuCommand::Move(way) => Some(screens::neighbour(&buttons, page.focus, way)),
            MenuCommand::Point(at) | MenuCommand::Click(at) => {
                buttons.iter().position(|it| it.area.contains(at))
            }
        };
        let (Some(focus), Some(top)) = (focus, self.hunt.screens.top_mut()) else { return };
        top.focus = focus;
        if let (MenuCommand::Confirm | MenuCommand::Click(_), Some(button)) =
            (command, buttons.get(focus))
        {
            self.choose(button.choice, cx);
        }
    }
}
