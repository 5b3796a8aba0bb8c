"""Text typed between asking for a form and its appearing."""

from textual import events
from textual.message_pump import MessagePump


class TypeAhead:
    """On a slow link, that text would otherwise reach the list as commands: `e` edits and `q` quits."""

    def __init__(self) -> None:
        self._held: list[events.Key | events.Paste] | None = None

    def hold(self) -> None:
        self._held = []

    def takes(self, event: events.Event) -> bool:
        """Whether the event is kept for later, or dropped. An early Enter must not submit an unseen form."""
        if self._held is None or not isinstance(event, events.Key | events.Paste) or event.is_forwarded:
            return False
        if isinstance(event, events.Paste) or event.is_printable or event.key == "backspace":
            self._held.append(event)
            return True
        return event.key == "enter"

    def release(self, to: MessagePump | None = None) -> None:
        held, self._held = self._held or [], None
        if to is not None:
            for event in held:
                to.post_message(event)
