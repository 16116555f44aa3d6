"""report.html in a browser: its first screen, its links, and its text on a phone."""

import base64
import re
import subprocess
import tempfile
import unittest
from pathlib import Path
from urllib.parse import unquote

import browser
import study

ROOT = Path(__file__).resolve().parents[2]
PHONE, DESK = 390, 1280
SMALLEST_TEXT = 12  # pixels


def setUpModule():
    global scratch, chromium
    scratch = tempfile.TemporaryDirectory()
    unittest.addModuleCleanup(scratch.cleanup)
    chromium = browser.start(Path(scratch.name) / "profile")
    unittest.addModuleCleanup(chromium.quit)


def each(selector, expression):
    script = f"return [...document.querySelectorAll(arguments[0])].map(it => {expression})"
    found = chromium.execute_script(script, selector)
    assert found, selector
    return found


def svg_of(source):
    return base64.b64decode(source.partition(",")[2]).decode()


def on_a_phone():
    browser.set_screen(chromium, PHONE)
    each("details", "it.open = true")


class AnyPage:
    """What holds for every run."""

    @classmethod
    def setUpClass(cls):
        cls.folder, cls.out = cls.results(), Path(scratch.name) / cls.__name__
        command = [ROOT / "plots" / "render", cls.folder, "--format=svg", "--out", cls.out]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        chromium.get((cls.out / "report.html").as_uri())

    def test_every_link_has_one_target(self):
        ids = each("[id]", "it.id")
        self.assertEqual(len(ids), len(set(ids)))
        (results,) = set(each("a", "it.getAttribute('href')")) - {f"#{name}" for name in ids}
        self.assertTrue((self.out / unquote(results)).samefile(self.folder / "results.csv"))

    def test_a_link_unfolds_its_target(self):
        browser.set_screen(chromium, PHONE)
        fold = "document.querySelectorAll('details').forEach(it => it.open = false)"
        top = "document.querySelector(':target').getBoundingClientRect().top"
        for shown, at in each("a[href^='#']", f"({fold}, it.click(), [it.hash, {top}])"):
            self.assertTrue(-1 < at < 800, shown)

    def test_back_to_the_plot_leads_to_a_plot_that_has_the_table(self):
        onward = "[...document.querySelectorAll(it.hash + ' a')].map(link => link.hash)"
        for table, links in each(".table a", f"['#' + it.closest('.table').id, {onward}]"):
            self.assertIn(table, links)

    def test_text_can_be_read_on_a_phone(self):
        on_a_phone()
        sizes = each("body *", "parseFloat(getComputedStyle(it).fontSize)")
        for source, width in each("img", "[it.src, it.clientWidth]"):
            svg = svg_of(source)
            scale = width / float(re.search(r'viewBox="0 0 (\d+)', svg)[1])
            sizes += [scale * float(size) for size in re.findall(r'font-size="([\d.]+)"', svg)]
        self.assertGreaterEqual(min(sizes), SMALLEST_TEXT)

    def test_nothing_is_hidden_off_a_phone(self):
        on_a_phone()
        self.assertLessEqual(each("html", "it.scrollWidth")[0], PHONE)
        self.assertLessEqual(max(each("img", "it.getBoundingClientRect().right")), PHONE)

    def test_a_table_keeps_the_names_beside_its_last_column(self):
        on_a_phone()
        browser.set_screen(chromium, 220)  # so that some table has to scroll
        self.assertGreater(max(each(".scrolls", "(it.scrollLeft = 1e6, it.scrollLeft)")), 0)
        cells = "[it.cells[0], it.lastElementChild].map(cell => cell.getBoundingClientRect())"
        for name, last in each(".table tr:last-child", cells):
            self.assertGreaterEqual(name["left"], 0)
            self.assertLessEqual(last["right"], PHONE)


class Format1(AnyPage, unittest.TestCase):
    @staticmethod
    def results():
        return ROOT / "tests" / "fixtures" / "format-1"


class Simulated(AnyPage, unittest.TestCase):
    @staticmethod
    def results():
        return study.save(Path(scratch.name) / "study", study.whole())

    def test_the_first_screen_has_the_answer_its_plot_and_the_advice(self):
        browser.set_screen(chromium, DESK, 800)
        each("details", "it.open = false")  # as the page opens; other tests unfold them
        self.assertIn("Redis's list loses a tenth", each("p", "it.textContent")[0])
        self.assertEqual(each("figure", "it.id")[0], "figure-capacity")
        self.assertLess(each(".verdict", "it.offsetTop + it.offsetHeight")[0], 800)

    def test_on_a_phone_every_panel_has_a_key(self):
        on_a_phone()
        (source,) = each("#figure-operations img", "it.src")
        self.assertEqual(len(re.findall(r">wheel</(tspan></)?text>", svg_of(source))), 4)

    def test_every_name_is_explained(self):
        terms = " ".join(each("dt", "it.textContent")).split()
        for row in study.whole():
            self.assertLessEqual({row.engine, row.distribution}, set(terms))


if __name__ == "__main__":
    unittest.main()
