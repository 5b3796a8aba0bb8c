"""Every action, declared once. The footer, the help, the palette and the user's keymap all read this table.

A screen or widget takes its group with `BINDINGS = bindings("playbooks")`, and `playbooks.run` then calls its
`action_run`. Default keys are ones that SSH and tmux pass on: no ctrl+b, no ctrl+shift, no modified Enter.
"""

from typing import NamedTuple

from textual.binding import Binding, BindingType


class Action(NamedTuple):
    keys: str  # comma-separated; the first one that the focused widget lets through is shown
    label: str  # a word or two
    help: str  # a sentence without its full stop, for the help and the palette
    footer: bool = False  # the footer takes these in order, as far as they fit
    priority: bool = False  # wins over the focused widget's own use of the key
    palette: bool = True


ACTIONS: dict[str, dict[str, Action]] = {
    "app": {
        "help": Action("question_mark,f1", "Help", "Explain this pane and list its keys"),
        "palette": Action("ctrl+p", "Commands", "Search everything you can do here", palette=False),
        "theme": Action("f9", "Theme", "Choose the colours"),
        "quit": Action("ctrl+q,ctrl+c", "Quit", "Leave respira-tui"),
    },
    "screen": {
        "back": Action("escape", "Back", "Go back", footer=True),
    },
    "dialog": {
        "close": Action("escape", "Close", "Close the dialog", palette=False),
    },
    "list": {
        "up": Action("up,k", "Up", "Previous row", palette=False),
        "down": Action("down,j", "Down", "Next row", palette=False),
        "page_up": Action("pageup", "Page up", "Previous page", palette=False),
        "page_down": Action("pagedown", "Page down", "Next page", palette=False),
        "first": Action("home,g", "First", "First row", palette=False),
        "last": Action("end,G", "Last", "Last row", palette=False),
    },
    "playbooks": {
        "run": Action(
            "enter,r", "Run", "Fill in the inputs and run the playbook", footer=True, priority=True
        ),
        "preview": Action(
            "p", "Preview", "See what a run would change, without writing", footer=True, priority=True
        ),
        "edit": Action("e", "Edit", "Open the playbook in the editor", footer=True),
        "new": Action("n", "New", "Write a playbook from nothing", footer=True),
        "history": Action(
            "h", "History", "List every session on the site, to inspect or restore", footer=True
        ),
        "filter": Action("slash", "Filter", "Narrow the list as you type", footer=True, priority=True),
        "clear_filter": Action("escape", "Clear filter", "Show every playbook again", footer=True),
        "quit": Action("q", "Quit", "Leave respira-tui", footer=True, palette=False),
        "starters": Action("a", "Starters", "Add a ready playbook to the site", footer=True),
        "sites": Action("s", "Sites", "Switch to another site, or connect a new one", footer=True),
        "each": Action("b", "Bulk run", "Run the playbook for each row of a spreadsheet"),
        "call_each": Action("B", "Bulk call", "Call one tool for each row of a spreadsheet"),
        "export_sheet": Action("X", "Export a sheet", "Write posts, products, terms or media to a file"),
        "import_sheet": Action("I", "Import a sheet", "Write the edits in an exported file to the site"),
        "group": Action("m", "Many sites", "Push, run, restore and compare across a group of sites"),
        "schedules": Action("t", "Schedules", "List what the site runs or restores by itself"),
        "schedule": Action("T", "Schedule", "Let the site run the playbook at a time, or on an event"),
        "from_page": Action("P", "From a page", "Make a playbook from an existing page"),
        "review": Action("v", "Review", "Approve or reject what agents and colleagues have proposed"),
        "abilities": Action("A", "Abilities", "Choose which of other plugins' Abilities agents may invoke"),
        "runs": Action("H", "Runs of this", "List the sessions of this playbook"),
        "duplicate": Action("c", "Duplicate", "Open a copy in the editor"),
        "delete": Action("d,delete", "Delete", "Delete the playbook from the site"),
        "import": Action("i", "Import", "Open a playbook file in the editor"),
        "export": Action("x", "Export", "Write the playbook to a JSON file"),
        "copy": Action("y", "Copy JSON", "Copy the playbook to your clipboard"),
        "reload": Action("R", "Reload", "Read the list again, or reconnect now"),
    },
    "starters": {
        "add": Action("enter", "Add to site", "Save this starter on the site", footer=True),
    },
    "drafts": {
        "recover": Action("enter", "Recover", "Open this unsaved work in the editor", footer=True),
        "discard": Action("d,delete", "Discard", "Throw this unsaved work away", footer=True),
    },
    "sites": {
        "connect": Action("enter", "Connect", "Switch to this site", footer=True),
        "new": Action("n", "New", "Connect a site that is not listed", footer=True),
        "check": Action("c", "Check", "Test each link from here to the site", footer=True),
        "edit": Action("e", "Edit", "Change how the site is reached", footer=True),
        "default": Action("asterisk", "Default", "Open this site when none is named", footer=True),
        "remove": Action("d,delete", "Forget", "Forget the site and its password", footer=True),
    },
    "review": {
        "approve": Action("a", "Approve", "Run this proposal as it is shown", footer=True),
        "reject": Action("x", "Reject", "Turn this proposal down, and say why", footer=True),
        "next": Action("n", "Next", "Go to the next proposal", footer=True),
        "more": Action("m", "More", "Show more of its changes", footer=True),
        "session": Action("enter", "Session", "Open the session that it ran as", footer=True),
        "scroll": Action("space", "Scroll", "Next page of the diff", footer=True, palette=False),
        "scroll_back": Action("b", "Scroll back", "Previous page of the diff", palette=False),
        "all": Action("A", "All", "Show or hide those that are decided or have expired", footer=True),
    },
    "abilities": {
        "enable": Action("space", "Opt in", "Let agents and steps invoke this Ability", footer=True),
        "disable": Action("space", "Opt out", "Stop agents and steps from invoking it", footer=True),
        "copy": Action("y", "Copy name", "Copy the Ability's name", footer=True),
        "reload": Action("R", "Reload", "Read the list again", footer=True),
    },
    "connect": {
        "connect": Action("ctrl+r,f5", "Connect", "Connect, and save the site", footer=True, priority=True),
        "check": Action("ctrl+t,f6", "Check", "Test each link to the site", footer=True, priority=True),
    },
    "inputs": {
        "run": Action("ctrl+r,f5", "Run", "Run with these inputs", priority=True),
        "preview": Action("ctrl+t,f6", "Preview", "Try these inputs, without writing", priority=True),
    },
    "session": {
        "restore": Action("r", "Restore", "Take back what this session changed", footer=True),
        "restore_one": Action("o", "Restore one", "Take back only the selected object", footer=True),
        "undo_restore": Action("u", "Undo restore", "Bring back what the restore took away", footer=True),
        "cancel": Action("c", "Cancel run", "Stop before the next step, and undo the run", footer=True),
        "unfold": Action("d", "Derived rows", "Show or fold the rows that plugins derive", footer=True),
        "open_link": Action("O", "Open link", "Open the link in this result in your browser", footer=True),
        "copy_link": Action("L", "Copy link", "Copy the link in this result"),
        "pin": Action("P", "Pin", "Keep the session from expiring, or let it expire again"),
        "copy": Action("y", "Copy", "Copy the selected step or change as JSON"),
        "restore_later": Action("t", "Restore later", "Let the site restore this session at a set time"),
        "report": Action("x", "Report", "Write what this session did as a page or a sheet"),
        "copy_id": Action("Y", "Copy id", "Copy the session's id"),
        "make": Action("M", "Make a playbook", "Turn this session's direct calls into a playbook"),
        "promote": Action("p", "Promote", "Make this session's changes on another site"),
    },
    "run": {
        "go": Action("ctrl+r,f5", "Run it", "Run with the inputs of this preview", footer=True),
        "inputs": Action("i", "Inputs", "Change the inputs of this preview", footer=True),
        "propose": Action("v", "Propose", "Store this preview for someone to approve", footer=True),
        "again": Action("a", "Run again", "Open the form again, with the same inputs", footer=True),
        "repeat": Action("R", "Repeat", "Run or preview again at once, with the same inputs"),
    },
    "history": {
        "open": Action("enter", "Open", "Show the session's steps and changes", footer=True),
        "restore": Action("r", "Restore", "Take back what this session changed", footer=True),
        "undo_restore": Action("u", "Undo restore", "Bring back what the restore took away", footer=True),
        "pin": Action("P", "Pin", "Keep the session from expiring, or let it expire again", footer=True),
        "find": Action("slash", "Find", "Open a session by its id", footer=True),
        "all": Action("a", "All sessions", "List the sessions of every playbook and tool", footer=True),
        "restore_later": Action("t", "Restore later", "Let the site restore this session at a set time"),
        "report": Action("x", "Report", "Write what was done since a day, as a page for the client"),
        "empty": Action("e", "Empty calls", "Show or hide the calls that failed or changed nothing"),
        "copy_id": Action("y,Y", "Copy id", "Copy the session's id", footer=True),
        "make": Action("M", "Make a playbook", "Turn this session's direct calls into a playbook"),
        "promote": Action("p", "Promote", "Make this session's changes on another site"),
    },
    "schedules": {
        "new": Action("n", "New", "Let the site run a playbook at a time, or on an event", footer=True),
        "pause": Action("space", "Pause", "Stop its runs", footer=True),
        "resume": Action("space", "Resume", "Let it run again, from its next time on", footer=True),
        "session": Action("enter", "Session", "Open its last session", footer=True),
        "remove": Action("d,delete", "Remove", "Remove it, with any restore still to come", footer=True),
    },
    "batch": {
        "run": Action("ctrl+r,f5,r", "Run", "Run the rows that have not run", footer=True),
        "preview": Action("ctrl+t,f6,p", "Preview", "See what each row would change", footer=True),
        "propose": Action("v", "Propose", "Store all rows for someone to approve"),
        "stop": Action("c", "Stop", "Undo the row in hand, and keep those that are done", footer=True),
        "session": Action("s", "Session", "Open the session, to inspect or restore it", footer=True),
        "export": Action("x", "Export", "Write each row's outcome to a CSV or JSON file", footer=True),
        "correct": Action("e", "Correct", "Correct this row here, leaving the file as it is", footer=True),
        "skip": Action("d", "Skip", "Leave this row out", footer=True),
        "uncorrect": Action("u", "Drop corrections", "Take every row as the file has it"),
        "reload": Action("R", "Reload", "Read and check the file again", footer=True),
        "inputs": Action("i", "Inputs", "Set values that are the same for every row", footer=True),
        "options": Action("o", "Options", "Say how to read dates, numbers and columns", footer=True),
        "resume": Action(
            "S", "Go on with a session", "Run the rows that a session, given by its id, has not"
        ),
        "next_failure": Action("n", "Next failure", "Go to the next row that failed"),
    },
    "group": {
        "run": Action("ctrl+r,f5", "Run", "Run the playbook on every site", footer=True),
        "stop": Action("c", "Stop", "Write to no further site, and cancel the runs", footer=True),
        "push": Action("u", "Push", "Save this site's version of the playbook on every site", footer=True),
        "compare": Action("d", "Compare", "Show where the sites' playbooks differ", footer=True),
        "restore": Action("r", "Restore", "Take a session back on every site", footer=True),
        "values": Action("v", "Values", "Set this site's own values for inputs", footer=True),
        "preview": Action("ctrl+t,f6,p", "Preview", "See what a run would change on each site", footer=True),
        "members": Action("e", "Sites", "Put sites in the group, or take them out", footer=True),
        "canary": Action("asterisk", "Canary", "Let this site go first", footer=True),
        "each": Action("b", "Bulk run", "Run for each row of a spreadsheet, on every site"),
        "resume": Action("S", "Go on with a session", "Let the next run finish a session, given by its id"),
        "values_file": Action("V", "Values file", "Take each site's values from a spreadsheet"),
        "options": Action("o", "Options", "Say how to read a spreadsheet's dates, numbers and columns"),
        "switch": Action("m", "Other group", "Switch to another group, or make one"),
        "export": Action("x", "Export", "Write each site's outcome to a CSV or JSON file"),
    },
    "drift": {
        "folder": Action("f", "Folder", "Set the sites against a folder of playbook files", footer=True),
        "push": Action("u", "Push", "Save the form that they are set against on every site", footer=True),
        "push_all": Action("U", "Push the folder", "Save every file that differs on every site", footer=True),
    },
    "marking": {
        "mark": Action("enter", "Mark", "Make an input of the typed words", footer=True),
        "done": Action("ctrl+s", "Open in editor", "Go on to the editor with these inputs", footer=True),
        "unmark": Action("d,delete", "Unmark", "Put these words back", footer=True),
    },
    "outline": {
        "edit": Action("enter,tab", "Edit", "Edit what is selected", footer=True),
        "add_step": Action("a", "Add step", "Add a step after this one", footer=True),
        "add_input": Action("i", "Add input", "Add a value that each run asks for"),
        "delete": Action("d,delete", "Delete", "Delete this step, input or value"),
        "move_up": Action("K,shift+up", "Move up", "Move this step or input up"),
        "move_down": Action("J,shift+down", "Move down", "Move this step or input down"),
        "duplicate": Action("c", "Duplicate step", "Put a copy of this step after it"),
        "copy": Action("y", "Copy step", "Copy this step, for this playbook or another"),
        "cut": Action("x", "Cut step", "Copy this step and delete it"),
        "paste": Action("p", "Paste step", "Paste the copied step after this one"),
        "change_tool": Action("t", "Change tool", "Give this step another tool"),
        "open_link": Action("O", "Open link", "Open the link in this step's result in your browser"),
        "copy_link": Action("Y", "Copy link", "Copy the link in this step's result"),
        "fold": Action("space", "Fold", "Hide or show this step's arguments", palette=False),
        "collapse": Action("left,h", "Collapse", "Hide this step's arguments", palette=False),
        "expand": Action("right,l", "Expand", "Show this step's arguments, or edit it", palette=False),
    },
    "form": {
        "outline": Action("escape", "Outline", "Go to the outline", footer=True),
        "new_step": Action("ctrl+n", "Add step", "Add a step after this one", footer=True, priority=True),
        "rename": Action("f4", "Rename", "Rename this returned value or meta key"),
    },
    "text": {
        "expand": Action("ctrl+x", "Full screen", "Edit this long text on the whole screen"),
        "collapse": Action("escape", "Back", "Go back to the form", footer=True),
        "find": Action("ctrl+f", "Find", "Find words in this text"),
        "line": Action("ctrl+g", "Go to line", "Go to a line of this text by its number"),
        "external": Action("ctrl+o", "$EDITOR", "Edit this long text alone in your own editor"),
    },
    "editor": {
        "save": Action("ctrl+s,s", "Save", "Save the playbook on the site", footer=True),
        "preview": Action("ctrl+t,f6", "Preview", "Try it: see what a run would change", footer=True),
        "run": Action("ctrl+r,f5,r", "Run", "Run the playbook", footer=True),
        "repeat": Action(
            "R,f10", "Again", "Repeat the last preview, or save and repeat the last run", footer=True
        ),
        "jump": Action("slash,ctrl+underscore,ctrl+slash", "Jump", "Go to any step or field", footer=True),
        "loop": Action("L,f7", "Loop", "Repeat this step for each entry of a list"),
        "condition": Action("w,f8", "Condition", "Run this step only when something is true"),
        "capture": Action("C,f12", "Capture", "Name this step's result"),
        "undo": Action("ctrl+z,u", "Undo", "Undo the last edit", footer=True),
        "redo": Action("ctrl+y,U", "Redo", "Make the undone edit again"),
        "fix": Action("ctrl+f,f", "Fix", "Accept the fix for the problem here"),
        "next_problem": Action("ctrl+g,n", "Next problem", "Go to the next problem"),
        "samples": Action("ctrl+l,I", "Sample inputs", "Set the inputs behind the values under the fields"),
        "json": Action("f2,o", "JSON", "See the playbook as JSON"),
        "external": Action("ctrl+o,e", "$EDITOR", "Edit the JSON in your own editor"),
        "versions": Action("f3,H", "Versions", "Compare earlier versions, and bring one back"),
    },
    "json": {
        "copy": Action("y", "Copy", "Copy the JSON"),
        "edit": Action("e", "$EDITOR", "Edit the JSON in your own editor"),
    },
}


def bindings(group: str, *, only: tuple[str, ...] = (), on: str = "") -> list[BindingType]:
    return [
        Binding(
            action.keys,
            on + name,
            action.label,
            show=action.footer,
            priority=action.priority,
            tooltip=action.help,
            id=f"{group}.{name}",
        )
        for name, action in ACTIONS[group].items()
        if name in only or not only
    ]


def find_action(action_id: str | None) -> Action | None:
    group, _, name = (action_id or "").partition(".")
    return ACTIONS.get(group, {}).get(name)
