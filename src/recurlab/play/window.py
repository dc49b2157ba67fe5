"""Show a scene in a window, and pass it the clicks and keys."""

import os
from types import ModuleType

from recurlab.draw.page import Page
from recurlab.draw.scene import Scene
from recurlab.errors import RecurlabError
from recurlab.host.extras import require

_FRAMES_A_SECOND = 60
_NO_SCREEN = "there is no screen to open a window on: save a picture with --out FILE.png"


def show(scene: Scene) -> None:
    """Return when the window is closed."""
    require("pygame", "gui", "without --out, this opens a window, which")
    os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
    os.environ.setdefault("SDL_NO_SIGNAL_HANDLERS", "1")
    import pygame

    try:
        pygame.display.init()
        unseen = pygame.display.get_driver() in ("offscreen", "dummy")
        if unseen and not os.environ.get("SDL_VIDEODRIVER"):
            raise RecurlabError(_NO_SCREEN)
        desktop = pygame.display.get_desktop_sizes()[0]
        shrink = min(
            1, *(0.9 * room / side for room, side in zip(desktop, scene.size, strict=True))
        )
        pygame.display.set_mode([int(shrink * side) for side in scene.size], pygame.RESIZABLE)
        pygame.display.set_caption(scene.title)
        pygame.key.set_repeat(350, 60)
        _run(pygame, scene)
    except pygame.error as error:
        raise RecurlabError(f"{_NO_SCREEN} ({error})") from None
    finally:
        pygame.quit()


def _run(pygame: ModuleType, scene: Scene) -> None:
    clock = pygame.time.Clock()
    page = _paint(pygame, scene)
    while True:
        changed = scene.tick(clock.tick(_FRAMES_A_SECOND) / 1000)
        for event in pygame.event.get():
            key = _key(pygame, event.key) if event.type == pygame.KEYDOWN else None
            if event.type == pygame.QUIT or key in ("q", "escape"):
                return
            if key:
                scene.press(key)
            elif event.type == pygame.MOUSEBUTTONDOWN and event.button <= pygame.BUTTON_RIGHT:
                square = page.placement.square_at(*event.pos) if page.placement else None
                if square and event.button == pygame.BUTTON_MIDDLE:
                    scene.middle_click(square)
                elif square:
                    scene.click(square, right=event.button == pygame.BUTTON_RIGHT)
            changed |= event.type != pygame.MOUSEMOTION
        if changed:
            page = _paint(pygame, scene)


def _key(pygame: ModuleType, code: int) -> str:
    return str(pygame.key.name(code)).replace("space", " ").strip("[]")  # [+] is on the keypad


def _paint(pygame: ModuleType, scene: Scene) -> Page:
    screen = pygame.display.get_surface()
    page = Page(screen.get_size(), [*scene.keys(), ("Q", "quit")])
    scene.draw(page)
    screen.blit(pygame.image.frombuffer(page.image.tobytes(), page.image.size, "RGB"), (0, 0))
    pygame.display.flip()
    return page
