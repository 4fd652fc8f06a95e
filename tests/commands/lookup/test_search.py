"""`search`, on questions that were written before its ranking, and on whatever people may type."""

from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import scraper
from tests.support.origin import Client

PUBLIC = {"armnn": ["include/*", "delegate/*/include/*"]}


def answered(file, fetched):
    """Whether each question of a file has a right answer among its first three hits."""
    results = {}
    for line in (Path(__file__).parent / file).read_text().splitlines()[1:]:
        if line.startswith("["):
            options = fetched(*line.strip("[]").split())
        else:
            question, answers = line.split(" => ")
            hits = scraper.search(question, limit=3, **options).hits
            results[question] = any(hit.name in answers.split(" | ") for hit in hits)
    return results


def test_questions_about_real_libraries(site, once):
    def fetched(name, release):
        def fetch(folder):
            source = {"folder": str(site(name, release)).removesuffix(release) + "{release}"}
            Client(folder, source, releases=None, public=PUBLIC.get(name, [])).call(release)

        return {"config": once(f"searched-{name}", fetch) / "config.yaml", "release": release}

    for file, least in (("questions.txt", 27), ("further_questions.txt", 18)):
        results = answered(file, fetched)
        print(file, sum(results.values()), "of", len(results), [q for q in results if not results[q]])
        assert sum(results.values()) >= least


HEADER = """
/** \\page tuning Tuning the motors
    Raise the stiffness slowly. */
namespace arm {
struct Pose { bool operator<(Pose); };
struct Robot {
  /// Starts a loop.
  void control(int);
  void control(double);
  void setJointImpedance();
  /// Меняет скорость.
  void throttle();
};
/// Writes a pose.
void operator<<(int, Pose);
void operator<<(int, Robot);
}
"""


def test_what_people_type(library):
    inner = "namespace inner { struct Robot { /** Starts a loop. */ void control(); }; }"
    options = library({"include/arm.h": HEADER, "src/inner.h": inner}, public=["include/*"])
    for typed, name in {
        "Robot::control": "arm::Robot::control",
        "robot.control()": "arm::Robot::control",
        "operator<<": "arm::operator<<",
        "<<": "arm::operator<<",
        "Pose::operator <": "arm::Pose::operator<",
        "JointImp": "arm::Robot::setJointImpedance",
        "set_joint_impedance": "arm::Robot::setJointImpedance",
        "how do I start a loop?": "arm::Robot::control",
        "stiffness": "Tuning the motors",
        "скорость": "arm::Robot::throttle",
        "arm.h": "include/arm.h",
    }.items():
        assert scraper.search(typed, **options).hits[0].name == name, typed
    hits = scraper.search("control", **options).hits
    assert [(hit.name, hit.public) for hit in hits] == [
        ("arm::Robot::control", True),
        ("inner::Robot::control", False),
    ]
    assert scraper.search("zebra", **options).hits == []


_PIECES = [
    '"',
    "'",
    "*",
    "(",
    ")",
    "::",
    ":",
    "-",
    "^",
    "AND",
    "NEAR",
    "NOT ",
    "own:",
    "operator",
    "<",
    "\0",
    "\udcff",
]


@settings(max_examples=60, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.sampled_from(_PIECES) | st.text(max_size=3), max_size=6))
def test_nothing_typed_is_a_query_language(demo, pieces):
    hits = scraper.search(["Loudness", "".join(pieces)], limit=100, **demo).hits
    assert "brook::Loudness" in [hit.name for hit in hits]


def test_no_words_and_no_release(demo):
    with pytest.raises(scraper.UsageError, match="give some words"):
        scraper.search(" ", **demo)
    with pytest.raises(scraper.UsageError, match=r"has not been fetched.* holds 23\.08"):
        scraper.search("delay", release="9", **demo)
