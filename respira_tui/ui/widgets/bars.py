"""The first and the last row of every screen."""

from textual import events
from textual.content import Content
from textual.widget import Widget

from respira_tui.ui.keymap import Offer, key_label, offers
from respira_tui.ui.link import SiteLink
from respira_tui.ui.text import MUTED, dotted, line

CONNECTION_NAMES = {"rest": "REST", "ssh": "SSH", "local": "local"}


class SiteBar(Widget):
    """Names the site, the connection and the acting user. When space is short, the screen's title goes."""

    ALLOW_SELECT = False
    DEFAULT_CSS = "SiteBar { dock: top; height: 1; padding: 0 1; background: $panel; }"

    def __init__(self, link: SiteLink, heading: str = "") -> None:
        super().__init__()
        self._heading = heading
        self._link = link

    def on_mount(self) -> None:
        self._link.news.subscribe(
            self, lambda news: self.refresh() if news in ("state", "proposals") else None
        )
        self.watch(self.screen, "title", self._retitle, init=False)

    @property
    def _title(self) -> str:
        return self.screen.title or self._heading

    def _retitle(self) -> None:
        self.refresh()

    def render(self) -> Content:
        width = self.size.width
        site = self._site(width)
        room = width - site.cell_length
        title = Content.styled("respira", "bold $primary")
        if own := line(self._title):
            whole = title + line(" › ", MUTED) + own
            title = whole if whole.cell_length <= room - 2 else own.stylize("bold $primary")
        title = title.truncate(room - 2, ellipsis=True) if room > 8 else Content()
        return title + " " * (room - title.cell_length) + site

    def _site(self, width: int) -> Content:
        link = self._link
        if link.info is None:
            return line("connecting…" if link.state == "connecting" else "no site", MUTED)
        info, kind = link.info, link.site.connection.kind
        if info.environment == "production":
            mark = line(" PRODUCTION ", "bold reverse $error")
        else:
            mark = line(info.environment, "$success")
        offline = line("⚠ offline", "bold $warning") if link.state == "offline" else None
        way = "local WP-CLI" if kind == "local" else CONNECTION_NAMES.get(kind, kind)
        who = line(info.user.login).truncate(16, ellipsis=True) + line(" via ", MUTED) + line(way)
        verb = "waiting" if info.user.under_review else "to review"
        waiting = line(f"◇ {len(link.proposals):,} {verb}", "bold $warning") if link.proposals else None
        rest = dotted(offline, waiting, who, mark)
        room = max(width - rest.cell_length - 3, 8)
        name = line(info.name, "bold").truncate(24, ellipsis=True)
        # Staging copies share a name, so the address is the last thing to go.
        address = line(info.url.partition("://")[2].rstrip("/"))
        both = name + " " + address.stylize(MUTED)
        fits = info.name and both.cell_length <= room - min(len(self._title or "respira"), 20) - 2
        return dotted(both if fits else address.truncate(room, ellipsis=True), rest)


class KeyBar(Widget):
    """The keys that work now. One widget, where Textual's Footer mounts one for each key on every change."""

    ALLOW_SELECT = False
    DEFAULT_CSS = "KeyBar { dock: bottom; height: 1; padding: 0 1; }"

    def __init__(self) -> None:
        super().__init__()
        self._shown = Content()
        self._targets: list[tuple[range, Offer]] = []

    def on_mount(self) -> None:
        self.screen.bindings_updated_signal.subscribe(self, lambda _: self._update())

    def on_resize(self) -> None:
        self._update()

    def render(self) -> Content:
        return self._shown

    async def on_click(self, event: events.Click) -> None:
        for columns, offer in self._targets:
            if event.x - self.gutter.left in columns:
                await self.app.run_action(offer.binding.action, offer.node)

    def _update(self) -> None:
        available = [offer for offer in offers(self.screen) if offer.enabled]
        by_id = {offer.binding.id: offer for offer in available}
        own = [offer for offer in available if offer.binding.show and offer.binding.id != "screen.back"]
        left = [*own, *filter(None, [by_id.get("screen.back")])]
        right = list(filter(None, [by_id.get("app.palette"), by_id.get("app.help")]))
        while left and sum(_entry(offer).cell_length + 2 for offer in left + right) - 2 > self.size.width:
            if len(right) > 1:
                right.pop(0)
            else:
                left.remove(own.pop() if own else left[-1])
        shown, self._targets = Content(), []
        for offer in left + right:
            gap = 2 if shown else 0
            if right and offer is right[0]:
                gap = self.size.width - shown.cell_length - sum(_entry(o).cell_length + 2 for o in right) + 2
            start = shown.cell_length + gap
            shown += Content(" " * gap) + _entry(offer)
            self._targets.append((range(start, shown.cell_length), offer))
        if shown.plain != self._shown.plain:
            self._shown = shown
            self.refresh()


def _entry(offer: Offer) -> Content:
    return line(key_label(offer.keys[0]), "bold $primary") + line(f" {offer.binding.description}")
