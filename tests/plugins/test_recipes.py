"""The manual's recipes, on the agency site."""

from tests.plugins.agency import visit
from tests.plugins.shop import Shop
from tests.support.manual import run_script, shell_script


def test_each_recipe_does_what_it_says(agency, tmp_path):
    shop = Shop(agency)
    agency.php("wp_update_post( array( 'ID' => 2, 'post_content' => '<p>Call (0113) 496-0123</p>' ) );")
    run_script(shell_script("docs/recipes.md"), tmp_path, agency.env | {"RESPIRA_SITE": agency.url})

    page = visit(agency, "/sample-page/").text
    assert ("Call 020 7946 0999" in page, "Acme Ltd" in page) == (True, True)
    assert "<strong>Sundays</strong>" in visit(agency, "/sundays/").text
    assert "1 Park Row" in visit(agency, "/locations/leeds/").text
    assert (shop.buy("MUG"), shop.buy("PEN")) == (1600, 350)
    assert visit(agency, "/about-us/").headers["location"].endswith("/sample-page/")
    assert "Sundays" in (tmp_path / "january.html").read_text()
