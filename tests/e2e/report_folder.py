"""Reads what `--ci` writes, each format with a parser that forgives nothing."""

import json
import re
from dataclasses import dataclass
from html.parser import HTMLParser
from urllib.parse import unquote
from xml.etree import ElementTree

import jsonschema
from markdown_it import MarkdownIt


def having(**properties):
    return {"type": "object", "required": list(properties), "properties": properties}


def list_of(item, **more):
    return {"type": "array", "items": item} | more


TEXT = {"type": "string", "minLength": 1}
SHORT_TEXT = having(text=TEXT | {"maxLength": 1024})
FROM_ONE = {"type": "integer", "minimum": 1}
LOCATION = having(
    physicalLocation=having(
        artifactLocation=having(uri={"type": "string", "pattern": r"^[\w.~%-][\w.~%/-]*$"}),
        region=having(
            startLine=FROM_ONE, startColumn=FROM_ONE, endLine=FROM_ONE, endColumn=FROM_ONE
        ),
    )
)
RULE = having(id=TEXT, shortDescription=SHORT_TEXT, fullDescription=SHORT_TEXT, help=SHORT_TEXT)
RESULT = having(
    ruleId=TEXT,
    level={"enum": ["error", "note"]},
    message=having(text=TEXT),
    locations=list_of(LOCATION, minItems=1),
    partialFingerprints=having(primaryLocationLineHash=TEXT),
)
RUN = having(
    tool=having(driver=having(name=TEXT, rules=list_of(RULE, uniqueItems=True))),
    automationDetails=having(id={"type": "string", "pattern": "/$"}),
    invocations=list_of(having(executionSuccessful={"type": "boolean"})),
    results=list_of(RESULT),
)
# What SARIF 2.1.0 requires, and what GitHub does beyond that.
SARIF = having(**{"$schema": TEXT}, version={"const": "2.1.0"}, runs=list_of(RUN, minItems=1))

PAGE_ATTRIBUTES = {"class", "id", "href", "lang", "charset", "name", "content", "http-equiv"}
NOT_IN_HTML = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ufffe\uffff]")


class StrictPage(HTMLParser):
    """Builds a tree from HTML in which every element is closed, and nothing is run or fetched."""

    def __init__(self, text):
        super().__init__()
        assert not NOT_IN_HTML.search(text)
        self.tree = ElementTree.TreeBuilder()
        self.open = []
        self.feed(text)
        self.close()
        assert not self.open

    def handle_starttag(self, tag, attrs):
        attributes = dict(attrs)
        assert tag not in {"script", "img", "link", "iframe", "object"}
        assert set(attributes) <= PAGE_ATTRIBUTES
        assert attributes.get("href", "#").startswith("#")
        self.tree.start(tag, attributes)
        self.open.append(tag)
        if tag == "meta":
            self.handle_endtag(tag)

    def handle_endtag(self, tag):
        assert self.open.pop() == tag
        self.tree.end(tag)

    def handle_data(self, data):
        self.tree.data(data)


def text_of(element):
    return "".join(element.itertext())


class ReportFolder:
    def __init__(self, folder):
        def read(name):
            return (folder / name).read_bytes().decode("utf-8")

        self.json = json.loads(read("report.json"))
        self.rules = {rule["id"]: rule for rule in self.json["rules"]}
        self.problems = [problem["message"] for problem in self.json["problems"]]
        self.junit = ElementTree.parse(folder / "junit.xml").getroot()
        sarif = json.loads(read("report.sarif"))
        jsonschema.validate(sarif, SARIF)
        (self.sarif,) = sarif["runs"]
        self.page = StrictPage(read("report.html")).tree.close()
        self.markdown = read("summary.md")
        self.markdown_blocks = MarkdownIt().enable(["table", "strikethrough"]).parse(self.markdown)

    def junit_results(self):
        """What each case holds: failure, error, skipped or, if it passed, system-out."""
        cases = self.junit.findall("testsuite/testcase")
        results = {case.get("name"): [child.tag for child in case] for case in cases}
        assert len(results) == len(cases) == int(self.junit.get("tests"))
        return {name: tag for name, (tag,) in results.items()}

    def sarif_places(self):
        places = [result["locations"][0]["physicalLocation"] for result in self.sarif["results"]]
        return [(each["artifactLocation"]["uri"], each["region"]["startLine"]) for each in places]

    def on_page(self, path):
        return [text_of(element) for element in self.page.findall(f".//{path}")]


@dataclass
class Command:
    name: str
    properties: dict
    message: str


def workflow_commands(log):
    """The commands that GitHub's runner would obey in a step's output."""
    assert "##[" not in log
    commands = []
    for line in re.split("[\r\n]", log):
        if not line.lstrip().startswith("::"):
            continue
        head, _, message = line.lstrip()[2:].partition("::")
        name, _, properties = head.partition(" ")
        pairs = (each.partition("=") for each in properties.split(","))
        commands.append(Command(name, {key: unquote(v) for key, _, v in pairs}, unquote(message)))
    return commands
