"""The bridge's layers: a folder uses only the layers before it, and only Integrations/ names a plugin."""

import re
from pathlib import Path

import pytest

BRIDGE = Path(__file__).parents[1] / "bridge"

# Lowest first. Folders in one row may not use each other, and a subfolder belongs to its layer.
LAYERS = [
    ["Support"],
    ["Schema"],
    ["Templates", "Storage"],
    ["Model"],
    ["Journal"],
    ["Sessions"],
    ["Restore"],
    ["Tools"],
    ["Playbooks"],
    ["Runs"],
    ["Proposals", "Schedules"],
    ["CoreTools"],
    ["Integrations"],
    ["Api"],
]
RANKS = {folder: rank for rank, row in enumerate(LAYERS) for folder in row}

# Plugins' names, and the prefixes of their functions, tables and meta keys. A space matches any separator.
PLUGINS = [
    *("elementor", "divi", "beaver builder", "fl builder", "bricks", "wpbakery"),
    *("yoast", "wpseo", "rank math", "aioseo", "all in one seo", "seopress"),
    *("woocommerce", "wc", "action scheduler", "polylang", "pll", "wpml"),
    *("acf", "advanced custom fields", "contact form 7", "wpcf7", "gravity forms", "wpforms"),
    *("wp rocket", "rocket", "litespeed cache", "litespeed purge", "w3 total cache", "w3tc", "super cache"),
    *("fastest cache", "wpfc", "cache enabler", "sg cachepress", "breeze", "autoptimize"),
    *("simple history", "wsal", "activity log", "aryo", "wordfence", "jetpack", "akismet"),
]
# After X- comes an HTTP header, which is for a web server.
PLUGIN_NAME = re.compile(
    rf"(?<![a-z])(?<!\bX-)(?:{'|'.join(name.replace(' ', '[ _-]?') for name in PLUGINS)})(?![a-z])",
    re.IGNORECASE,
)


def layer(name):
    """Plugin.php is the entry point, and belongs to Api/."""
    return "Api" if name == "Plugin" else name


def layers_used(source):
    """Matches `use` lines, qualified names, and names in strings and doc comments alike.

    A name whose layer cannot be read, as in `use RespiraTui\\{…}`, gives "?".
    """
    source = re.sub(r"(?m)^namespace [\w\\]+;", "", source)
    return {layer(name) or "?" for name in re.findall(r"\bRespiraTui\b\\*(\w*)", source)}


def forbidden_uses(own, source):
    return sorted(used for used in layers_used(source) - {own} if RANKS.get(used, len(LAYERS)) >= RANKS[own])


def plugins_named(source):
    words = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", source)
    return sorted({name.lower() for text in (source, words) for name in PLUGIN_NAME.findall(text)})


def classes():
    """Each file of src/, with its layer."""
    for file in sorted((BRIDGE / "src").rglob("*.php")):
        path = file.relative_to(BRIDGE / "src")
        yield path, layer(path.parts[0].removesuffix(".php")), file.read_text()


def test_every_class_is_in_a_layer_and_its_namespace_says_which():
    for path, own, source in classes():
        assert own in RANKS, f"{path} is in no layer."
        assert "\nnamespace " + "\\".join(("RespiraTui", *path.parent.parts)) + ";" in source, path


def test_a_layer_uses_only_the_layers_before_it():
    faults = [
        f"{path} uses {used}" for path, own, source in classes() for used in forbidden_uses(own, source)
    ]
    assert not faults, "\n".join(faults)


def test_only_integrations_name_a_plugin():
    faults = [
        f"{file.relative_to(BRIDGE)} names {', '.join(names)}"
        for file in sorted(BRIDGE.rglob("*.php"))
        if not file.is_relative_to(BRIDGE / "src/Integrations") and (names := plugins_named(file.read_text()))
    ]
    assert not faults, "\n".join(faults)


@pytest.mark.parametrize(
    ("source", "forbidden"),
    [
        (r"use RespiraTui\Support\Json; use RespiraTui\Templates\Inner\Part;", []),
        (r"use RespiraTui\Storage\Db;", ["Storage"]),
        (r"\RespiraTui\Runs\Guard\Reads::start();", ["Runs"]),
        (r"""class_exists( 'RespiraTui\Tools\Tool' ) || "RespiraTui\\Model\\Table";""", ["Model", "Tools"]),
        (r"use RespiraTui\Plugin;", ["Api"]),
        (r"use RespiraTui\{Api\Router};", ["?"]),
    ],
)
def test_each_way_to_name_a_class_counts(source, forbidden):
    assert forbidden_uses("Templates", source) == forbidden


@pytest.mark.parametrize(
    ("source", "names"),
    [
        ("'_elementor_data' // As Rank Math does.", ["elementor", "rank math"]),
        ("new YoastIndex( wc_get_product() )", ["wc", "yoast"]),
        ("Divide each individual row.", []),
        ("X-LiteSpeed-Cache-Control: no-cache", []),
    ],
)
def test_a_plugin_is_found_in_code_and_comments(source, names):
    assert plugins_named(source) == names
