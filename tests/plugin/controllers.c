/* The viewer's game controllers, with SDL's virtual ones. */
#include "support.h"

#include "hosts/viewer/state.h"

static void pump(struct lsk_viewer *viewer) {
    for (SDL_Event event; SDL_PollEvent(&event) != 0;) {
        lsk_viewer_handle(viewer, &event);
    }
}

static SDL_Joystick *plug_in(struct lsk_viewer *viewer) {
    SDL_Joystick *joystick = SDL_JoystickOpen(SDL_JoystickAttachVirtual(
        SDL_JOYSTICK_TYPE_GAMECONTROLLER, SDL_CONTROLLER_AXIS_MAX, SDL_CONTROLLER_BUTTON_MAX, 0));
    assert_non_null(joystick);
    pump(viewer);
    return joystick;
}

static void each_controller_plays_its_own_console(UNUSED_STATE) {
    g_autoptr(lsk_settings) settings = lsk_settings_new();
    lsk_settings_set(settings, "rom", BUILD_DIR "/roms/clash-hardened.gba");
    g_autoptr(lsk_scenario) scenario = lsk_scenario_new(settings, NULL);
    struct lsk_viewer viewer = {.take = lsk_take_new(scenario)};
    assert_int_equal(SDL_Init(SDL_INIT_GAMECONTROLLER), 0);
    if (SDL_NumJoysticks() > 0) {
        skip(); /* a real one would take the first seat */
    }
    SDL_Joystick *first = plug_in(&viewer);
    SDL_Joystick *second = plug_in(&viewer);

    SDL_JoystickSetVirtualButton(first, SDL_CONTROLLER_BUTTON_START, 1);
    SDL_JoystickSetVirtualButton(second, SDL_CONTROLLER_BUTTON_B, 1);
    SDL_JoystickSetVirtualAxis(second, SDL_CONTROLLER_AXIS_LEFTX, SDL_JOYSTICK_AXIS_MIN);
    pump(&viewer);
    assert_int_equal(viewer.take->seats[0].held, 1 << LSK_KEY_START);
    assert_int_equal(viewer.take->seats[1].held, 1 << LSK_KEY_B | 1 << LSK_KEY_LEFT);

    SDL_JoystickDetachVirtual(0);
    pump(&viewer);
    assert_null(viewer.controllers[0]);
    assert_int_equal(viewer.take->seats[0].held, 0);
    assert_int_not_equal(viewer.take->seats[1].held, 0);
    SDL_Quit();
    lsk_take_free(viewer.take);
}

int main(void) {
    lsk_silence_mgba();
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_controller_plays_its_own_console)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
