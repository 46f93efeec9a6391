"""Works the viewer's page as a user does, with the mouse and the keyboard, and reads what it shows."""

import json
from urllib.parse import urldefrag

from selenium.webdriver import ActionChains
from selenium.webdriver.common.by import By

CENTRE_OF_CELL = """
    const [selector, row, column] = arguments;
    const canvas = document.querySelector(selector + " canvas");
    canvas.scrollIntoView({block: "nearest"});
    const box = canvas.getBoundingClientRect(), d = canvas.dataset;
    return [box.x + +d.left + (column - d.firstColumn + 0.5) * d.pitch,
            box.y + +d.top + (row - d.firstRow + 0.5) * d.pitch];
"""
# A lane's description is its place, then its label if it has one, then "= value".
REGISTERS = """
    return Object.fromEntries([...document.querySelectorAll(".register")].map((row) => [
        row.dataset.register,
        [...row.querySelectorAll(".lane")].map((lane) => [lane.className, lane.ariaLabel])]));
"""
CELLS_IN_COLOUR = """
    const [selector, colour, inset] = arguments;
    const canvas = document.querySelector(selector + " canvas"), d = canvas.dataset;
    const pen = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d", {willReadFrequently: true});
    pen.drawImage(canvas, 0, 0);
    pen.fillStyle = getComputedStyle(canvas).getPropertyValue(colour);
    pen.fillRect(0, 0, 1, 1);
    const pixel = (x, y) => pen.getImageData(x, y, 1, 1).data.join(), cells = [];
    for (let row = 0, y; (y = +d.top + (row + inset) * d.pitch) < canvas.height; row++)
        for (let column = 0, x; (x = +d.left + (column + inset) * d.pitch) < canvas.width; column++)
            if (pixel(x, y) === pixel(0, 0)) cells.push([+d.firstRow + row, +d.firstColumn + column]);
    return cells;
"""
PICTURES = "return [...document.querySelectorAll('canvas.grid')].map((canvas) => canvas.toDataURL())"


class Viewer:
    def __init__(self, driver):
        self.driver = driver
        self.opened = set()

    def open(self, url):
        """Afresh, also if only the fragment differs."""
        self.driver.get("about:blank")
        self.driver.get(url)
        self.opened.add(urldefrag(url).url)

    def find(self, selector):
        return self.driver.find_element(By.CSS_SELECTOR, selector)

    def texts(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].map((e) => e.textContent)"
        return self.driver.execute_script(script, selector)

    def text(self, selector):
        return "\n".join(self.texts(selector))

    def press(self, keys):
        ActionChains(self.driver).send_keys(keys).perform()

    def click_at(self, x, y):
        actions = ActionChains(self.driver, duration=0)
        actions.w3c_actions.pointer_action.move_to_location(round(x), round(y)).click()
        actions.perform()

    def click(self, selector):
        self.find(selector).click()

    def click_cell(self, grid, row, column):
        self.click_at(*self.driver.execute_script(CENTRE_OF_CELL, grid, row, column))

    def go_to(self, step):
        """By typing it."""
        self.driver.execute_script("document.getElementById('step').select()")
        self.press(f"{step}\n")
        assert self.step == step

    @property
    def step(self):
        return int(self.find("#step").get_property("value"))

    def labels(self):
        """The lanes' labels, by register."""
        labels = {}
        for name, lanes in self.driver.execute_script(REGISTERS).items():
            lines = (description.split("\n")[1:] for _, description in lanes)
            labels[name] = [next((x for x in rest if not x.startswith("= ")), None) for rest in lines]
        return labels

    def pictures(self):
        return self.driver.execute_script(PICTURES)

    def lit(self, matrix):
        """The cells that have their matrix's colour in full, judged clear of their text."""
        return self.driver.execute_script(CELLS_IN_COLOUR, f"#matrix-{matrix}", f"--{matrix.lower()}", 0.2)

    def crossed(self):
        return self.driver.execute_script(CELLS_IN_COLOUR, "#matrix-C", "--wrong", 0.46)

    def state(self):
        return self.text("#now"), self.driver.execute_script(REGISTERS), self.pictures()

    def terms(self):
        return self.texts("#terms li button > :last-child")

    def history(self):
        return [int(step) for step in self.texts("#history .jump")]

    def complaints(self):
        """What came to the console, and every request for more than the page, since the last call."""
        events = (json.loads(entry["message"])["message"] for entry in self.driver.get_log("performance"))
        urls = {e["params"]["request"]["url"] for e in events if e["method"] == "Network.requestWillBeSent"}
        # The browser's own start page is under chrome:.
        inline = ("data:", "blob:", "about:", "chrome:")
        requests = [url for url in urls if not url.startswith(inline) and url not in self.opened]
        return [entry["message"] for entry in self.driver.get_log("browser")] + requests
