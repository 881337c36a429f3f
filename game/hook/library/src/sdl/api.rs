//! SDL's own functions, where SDL2 and SDL3 have them in one shape.

use super::{Area, Surface, Texture, Window, original};
use super::{EventFilter, EventPointer, Flag, Gamepad, GlContext, Joystick, Renderer, Status};
use crate::os::{Address, Opaque, Out, Text};
use std::ffi::{c_int, c_void};

functions! {
    original;

    safe fn SDL_InitSubSystem(subsystems: u32) -> Status;
    safe fn SDL_WasInit(subsystems: u32) -> u32;
    /// The hook uses this only before the game has a window.
    safe fn SDL_QuitSubSystem(subsystems: u32);
    safe fn SDL_GetHintBoolean(name: Text, otherwise: Flag) -> Flag;
    safe fn SDL_SetHintWithPriority(name: Text, value: Text, priority: c_int) -> Flag;
    safe fn SDL_calloc(count: usize, size: usize) -> *mut c_void;
    safe fn SDL_strdup(text: Text) -> Opaque;
    unsafe fn SDL_free(block: *const c_void);

    safe fn SDL_PumpEvents();
    safe fn SDL_PushEvent(event: EventPointer) -> Flag;
    safe fn SDL_FlushEvent(kind: u32);
    safe fn SDL_FlushEvents(first: u32, last: u32);
    safe fn SDL_GetEventFilter(filter: Out<Option<EventFilter>>, data: Out<Opaque>) -> Flag;
    safe fn SDL_SetEventFilter(filter: EventFilter, data: Opaque);
    unsafe fn SDL_PeepEvents(
        events: EventPointer, count: c_int, action: c_int, first: u32, last: u32,
    ) -> c_int;
    unsafe fn SDL_CreateCursor(
        bits: *const u8, mask: *const u8, width: c_int, height: c_int, x: c_int, y: c_int,
    ) -> Opaque;

    safe fn SDL_GetCurrentVideoDriver() -> Text<'static>;
    safe fn SDL_GetWindowID(window: Window) -> u32;
    /// SDL2's are the low half.
    safe fn SDL_GetWindowFlags(window: Window) -> u64;
    safe fn SDL_GetWindowSize(window: Window, width: Out<u32>, height: Out<u32>);
    safe fn SDL_SetWindowSize(window: Window, width: u32, height: u32);
    safe fn SDL_GetWindowSurface(window: Window) -> Surface;
    safe fn SDL_UpdateWindowSurface(window: Window) -> Status;
    unsafe fn SDL_DestroyWindow(window: Window);
    /// SDL2 takes the integers, and SDL3 the floats.
    safe fn SDL_WarpMouseInWindow(window: Window, x: i32, y: i32, exact_x: f32, exact_y: f32);
    /// SDL2 takes only the first.
    safe fn SDL_GetKeyFromScancode(scancode: u32, modifiers: u16, for_event: bool) -> u32;

    safe fn SDL_GL_GetCurrentContext() -> GlContext;
    safe fn SDL_GL_GetCurrentWindow() -> Window;
    safe fn SDL_GL_GetProcAddress(name: Text) -> Option<Address>;
    safe fn SDL_GL_MakeCurrent(window: Window, context: GlContext) -> Status;
    safe fn SDL_GL_SetSwapInterval(interval: c_int) -> Status;

    safe fn SDL_GetRenderTarget(renderer: Renderer) -> Texture;
    safe fn SDL_GetRenderDrawBlendMode(renderer: Renderer, mode: Out<u32>) -> Status;
    safe fn SDL_GetRenderDrawColor(renderer: Renderer, red: Out<u8>, green: Out<u8>, blue: Out<u8>, alpha: Out<u8>) -> Status;
    safe fn SDL_CreateTexture(renderer: Renderer, format: u32, access: c_int, width: c_int, height: c_int) -> Texture;
    unsafe fn SDL_DestroyTexture(texture: Texture);
    /// SDL3 reads the rectangles as floats.
    safe fn SDL_RenderCopy | SDL_RenderTexture(renderer: Renderer, texture: Texture, from: Area, to: Area) -> Status;
    safe fn SDL_GetTextureBlendMode(texture: Texture, mode: Out<u32>) -> Status;
    /// From SDL 2.0.10, before which nothing was held back.
    safe fn SDL_RenderFlush | SDL_FlushRenderer(renderer: Renderer) -> Status;
    unsafe fn SDL_FreeSurface | SDL_DestroySurface(surface: Surface);
    safe fn SDL_GetSurfaceBlendMode(surface: Surface, mode: Out<u32>) -> Status;
    safe fn SDL_GetSurfaceColorMod(surface: Surface, red: Out<u8>, green: Out<u8>, blue: Out<u8>) -> Status;
    safe fn SDL_GetSurfaceAlphaMod(surface: Surface, alpha: Out<u8>) -> Status;
    unsafe fn SDL_ConvertPixels(
        width: c_int, height: c_int, format: u32, pixels: *const u8, pitch: c_int,
        new_format: u32, out: *mut u8, new_pitch: c_int,
    ) -> Status;

    safe fn SDL_IsGameController | SDL_IsGamepad(which: c_int) -> Flag;
    safe fn SDL_JoystickOpen | SDL_OpenJoystick(which: c_int) -> Joystick;
    safe fn SDL_JoystickGetAxis | SDL_GetJoystickAxis(pad: Joystick, axis: c_int) -> i16;
    safe fn SDL_JoystickGetButton | SDL_GetJoystickButton(pad: Joystick, button: c_int) -> u8;
    safe fn SDL_JoystickSetVirtualAxis | SDL_SetJoystickVirtualAxis(
        pad: Joystick, axis: c_int, value: i16,
    ) -> Status;
    safe fn SDL_JoystickSetVirtualButton | SDL_SetJoystickVirtualButton(
        pad: Joystick, button: c_int, down: u8,
    ) -> Status;
    unsafe fn SDL_JoystickClose | SDL_CloseJoystick(pad: Joystick);
    safe fn SDL_GameControllerOpen | SDL_OpenGamepad(which: c_int) -> Gamepad;
    safe fn SDL_GameControllerGetAxis | SDL_GetGamepadAxis(pad: Gamepad, axis: c_int) -> i16;
    safe fn SDL_GameControllerGetButton | SDL_GetGamepadButton(pad: Gamepad, button: c_int) -> u8;
    unsafe fn SDL_GameControllerClose | SDL_CloseGamepad(pad: Gamepad);
}

/// A list as SDL3 gives one: with a zero after it, and for the game to free.
pub fn list_for_game<T: Copy>(items: &[T], count: Out<c_int>) -> *mut T {
    let list = SDL_calloc(items.len() + 1, size_of::<T>()).cast::<T>();
    if !list.is_null() {
        // SAFETY: the list is new, and has room for one more.
        unsafe { list.copy_from(items.as_ptr(), items.len()) };
    }
    count.set(items.len() as c_int);
    list
}

pub fn window_size(window: Window) -> retake_events::Size {
    let (mut width, mut height) = (0, 0);
    SDL_GetWindowSize(window, (&mut width).into(), (&mut height).into());
    retake_events::Size::new(width, height)
}
