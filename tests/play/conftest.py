import time

import pytest

from recurlab.draw.page import Page
from recurlab.play import window

pygame = pytest.importorskip("pygame")


class User:
    """Posts real events, and reads real pixels."""

    def __init__(self, scene):
        self.scene = scene

    def point(self, square, within=(0.5, 0.5)):
        page = Page(pygame.display.get_surface().get_size(), [*self.scene.keys(), ("Q", "quit")])
        self.scene.draw(page)
        left, top, pixels, _, _ = page.placement
        return int(left + (square[1] + within[0]) * pixels), int(
            top + (square[0] + within[1]) * pixels
        )

    def click(self, square, button=pygame.BUTTON_LEFT):
        pygame.event.post(
            pygame.Event(pygame.MOUSEBUTTONDOWN, pos=self.point(square), button=button)
        )

    def press(self, name):
        pygame.event.post(pygame.Event(pygame.KEYDOWN, key=pygame.key.key_code(name)))

    def colour(self, square, within=(0.88, 0.5)):
        """By default, the square's ground, beside whatever stands on it."""
        return "#{:02x}{:02x}{:02x}".format(
            *pygame.display.get_surface().get_at(self.point(square, within))
        )

    def pixels(self):
        return pygame.image.tobytes(pygame.display.get_surface(), "RGB")


@pytest.fixture
def drive(monkeypatch):
    """Run a scene's window. The script is a generator, which yields to let a frame pass."""
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    get = pygame.event.get

    def run(scene, script):
        steps, deadline = script(User(scene)), time.monotonic() + 60

        def get_after_a_step():
            assert time.monotonic() < deadline
            if next(steps, "done") == "done":
                pygame.event.post(pygame.Event(pygame.QUIT))
            return get()

        monkeypatch.setattr(pygame.event, "get", get_after_a_step)
        window.show(scene)
        assert next(steps, "done") == "done", "the window closed early"

    return run
