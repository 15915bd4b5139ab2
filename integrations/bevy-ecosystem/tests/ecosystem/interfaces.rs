use bevy::camera::RenderTargetInfo;
use bevy::prelude::*;
use bevy_egui::{
    EguiContexts, EguiGlobalSettings, EguiPlugin, EguiPrimaryContextPass, EguiRenderOutput,
    PrimaryEguiContext, egui,
};
use bevy_tickwell::BevyGame;
use bevy_tickwell::tickwell::{self, Harness, Key};

use crate::{Count, app_at, count, default_plugins, ms};

/// How often the interface was clicked, and what has been typed into it.
#[derive(Resource, Default)]
struct Interface(u32, String);

fn shoot_and_walk(
    mouse: Res<ButtonInput<MouseButton>>,
    keys: Res<ButtonInput<KeyCode>>,
    mut count: ResMut<Count>,
) {
    count.0 += u32::from(mouse.just_pressed(MouseButton::Left))
        + 100 * u32::from(keys.just_pressed(KeyCode::KeyW));
}

/// The renderer would tell a camera of its window's size.
fn camera() -> impl Bundle {
    let mut camera = Camera::default();
    camera.computed.target_info =
        Some(RenderTargetInfo { physical_size: UVec2::new(1280, 720), scale_factor: 1.0 });
    (Camera2d, camera)
}

fn click(play: &mut Harness<BevyGame>, x: f32, y: f32) {
    play.move_mouse(x, y);
    play.advance(ms(70));
    play.press(tickwell::MouseButton::Left);
    play.advance(ms(40));
    play.release(tickwell::MouseButton::Left);
    play.advance(ms(70));
}

#[test]
fn what_egui_absorbs_reaches_no_step() {
    fn show(mut contexts: EguiContexts, mut interface: ResMut<Interface>) -> Result {
        egui::Area::new("panel".into()).fixed_pos([0.0, 0.0]).show(contexts.ctx_mut()?, |ui| {
            interface.0 +=
                u32::from(ui.add_sized([200.0, 100.0], egui::Button::new("Buy")).clicked());
            ui.add_sized([200.0, 100.0], egui::TextEdit::singleline(&mut interface.1));
        });
        Ok(())
    }
    for fps in [30, 144] {
        let mut app = app_at(fps, default_plugins());
        app.add_plugins(EguiPlugin::default()).init_resource::<Interface>();
        app.add_systems(EguiPrimaryContextPass, show).add_systems(FixedUpdate, shoot_and_walk);
        // The renderer would take these.
        app.add_systems(Last, |mut it: Single<&mut EguiRenderOutput>| it.textures_delta.clear());
        let mut settings = app.world_mut().resource_mut::<EguiGlobalSettings>();
        (settings.enable_absorb_bevy_input_system, settings.auto_create_primary_context) =
            (true, false);
        app.world_mut().spawn((camera(), PrimaryEguiContext));
        let mut play = BevyGame::harness(app);
        play.advance(ms(200));
        (0..20).for_each(|_| click(&mut play, 100.0, 50.0));
        click(&mut play, 100.0, 150.0);
        for _ in 0..20 {
            play.press(Key::KeyW);
            play.type_text("w");
            play.advance(ms(50));
            play.release(Key::KeyW);
            play.advance(ms(50));
        }
        let Interface(clicks, text) = play.game().world().resource();
        assert_eq!((*clicks, text.len(), count(&play)), (20, 20, 0), "{fps}");
        click(&mut play, 900.0, 600.0);
        play.tap(Key::KeyW);
        play.advance(ms(100));
        assert_eq!(count(&play), 101, "{fps}");
    }
}

#[test]
fn a_click_that_a_picking_observer_resets_reaches_no_step() {
    fn take(
        _: On<PointerPress>,
        mut mouse: ResMut<ButtonInput<MouseButton>>,
        mut it: ResMut<Interface>,
    ) {
        mouse.reset(MouseButton::Left);
        it.0 += 1;
    }
    for fps in [30, 144] {
        let mut app = app_at(fps, default_plugins());
        app.init_resource::<Interface>().add_systems(FixedUpdate, shoot_and_walk);
        app.world_mut().spawn(camera());
        let node = Node { width: px(200), height: px(100), ..default() };
        // The renderer would say that it can be seen.
        app.world_mut().spawn((node, InheritedVisibility::VISIBLE)).observe(take);
        let mut play = BevyGame::harness(app);
        play.advance(ms(200));
        (0..20).for_each(|_| click(&mut play, 100.0, 50.0));
        click(&mut play, 900.0, 600.0);
        assert_eq!((play.game().world().resource::<Interface>().0, count(&play)), (20, 1), "{fps}");
    }
}
