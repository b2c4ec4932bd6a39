import json


def listed(browser, **filters):
    """Sets filters of the open index, and returns the ids in its rows."""
    browser.run(f"for (const [k, v] of Object.entries({json.dumps(filters)})) filters[k].value = v; form.oninput()")
    browser.until("texts !== 'loading'")
    return browser.run("[...document.querySelectorAll('#rows a')].map((link) => link.textContent)")
