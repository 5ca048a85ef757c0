from playwright.sync_api import expect


def test_the_first_page_shows_the_browsers_time_and_loads_no_more_than_twice(open_table):
    table, loads = open_table(timezone_id="Asia/Tokyo"), []
    table.page.on("request", lambda request: request.is_navigation_request() and loads.append(1))
    table.page.goto("/daily/", wait_until="commit")
    expect(table["main"]).to_contain_text("comes out at 09:00 your time")
    table.page.wait_for_load_state()
    table.go("/daily/")
    assert len(loads) == 3
