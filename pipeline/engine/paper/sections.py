"""The section of each sentence, by ordered rules over its words, its concepts and the section before it."""

import re
from collections.abc import Iterator

from vignettes.document import Document, Sentence


def _any(alternatives: str) -> re.Pattern[str]:
    """Matches any of the space-separated patterns at the start of a word; ``_`` stands for a blank."""
    return re.compile(r"\b(?:" + "|".join(alternatives.split()).replace("_", r"\s+") + ")")


_QUESTION = re.compile(r"\?\W*$|\bwhich of the following\b")
_AGE = _any(r"(?:year|month|week|day|hour)s?[-\s]old y/?o\b \d+_?y/?o\b")
_VISIT = _any(
    r"presents? presented presenting comes? came brought brings? admitted referred visits? seen seeks? arrives?"
    r" complain because evaluat follow-?up with\b"
)
_ARRIVAL = _any(r"(?:presents|comes|is_brought)_(?:to|in|with|for)\b chief_complaint cc:")
_EXAMINATION = _any(
    r"exam(?:ination)?s?\b auscultat palpat percuss f[uo]ndu?o?scop otoscop on_inspection on_physical"
    r" (?:heent|lungs|abdomen|abd|cv|neuro|extremities|skin|neck|general|chest|heart):"
)
_APPEARANCE = _any(r"appears?\b appearing oriented\b alert\b distress there_(?:is|are)\b")
_VITALS = _any(
    r"vital afebrile percentile bmi\b body_mass saturation oximetry (?:respirations|respiratory_rate)\b"
    r" (?:temperature|pulse|blood_pressure|(?<!fetal\s)heart_rate|bp|hr|weight|height)\W+(?:\w+\W+){0,2}\d"
    r" weighs\b tall\b.*\d"
)
_DIAGNOSTIC = _any(
    r"x-?rays?\b radiogra ct\b mri\b e[ck]g\b eeg\b ultraso sonogra echocardio electro(?:cardio|myo|enceph) imaging"
    r" \w+(?:graphy|gram)\b(?<!program)(?<!kilogram) (?:endo|colono|broncho|cysto|laparo|colpo|sigmoido)scop biops"
    r" histo(?:log|path) patholog(?:y|ic) autopsy spirometry pulmonary_function scan\b tomograph catheterization"
    r" barium doppler tocomet immunohisto bone_marrow brachial_index"
)
_LABORATORY = _any(
    r"laborator labs?\b serum urinalysis dipstick cultures?\b smear hemoglobin hematocrit leukocyte platelet"
    r" creatinine bilirubin glucose antibod assay stain serolog (?:blood|urine|stool)_(?:test|work|stud|count|gas)"
    r" cbc\b wbcs?\b csf\b cerebrospinal analysis electrolyte pregnancy_test lumbar_puncture testing"
    r" microscop pcr\b ph\b toxicolog screen(?:ing)?\b occult_blood arthrocentesis"
    r" (?:blood|urine|stool)_(?:sample|collection)"
)
_UNIT = re.compile(r"[mµμnpk]?g/[dm]?l\b|meq|mmol|\bi?u/m?l\b|/mm\^?[3³]|/[µμu]l\b|/hpf|[µμ]m3")
_PAST = _any(
    r"history ago\b denies reports?\b says?\b states?\b notes\b takes\b smok drinks?\b medications?\b sexually"
    r" complain ha[sd]_(?:not_|also_|never_)?(?:been|had|noticed)\b for_the_(?:past|last) was_(?:born|diagnosed)"
    r" (?:her|his)_(?:mother|father|sister|brother) immuniz vaccin works\b lives\b"
)
_COURSE = _any(
    r"(?:is|are|was)_(?:\w+ly_|then_)?(?:started|begun|given|administered|prescribed|initiated|admitted|treated"
    r"|scheduled|discharged|made|taken|placed|referred|intubated|transferred|shown|advised|counseled|suspected)"
    r" later\b (?:physician|doctor|you)_(?:\w+s|decide|prescribe|order|suspect)\b undergoes receives treatment_with"
)
_OBSERVED = ("vitals", "examination")
_TESTS = ("laboratory", "diagnostic")


def tag_sections(document: Document) -> None:
    """Give a section to each sentence that has none. Concepts should be tagged first."""
    previous, examined = None, False
    for sentence in document.sentences:
        if sentence.section is None:
            words = document.text[sentence.start : sentence.end].lower()
            sentence.section = next(_sections(words, sentence, previous, examined))
        previous = sentence.section
        examined = examined or previous in (*_OBSERVED, *_TESTS)


def _sections(words: str, sentence: Sentence, previous: str | None, examined: bool) -> Iterator[str]:
    """The sections whose rules apply, in order of precedence."""
    findings = any(concept.kind == "finding" for concept in sentence.concepts)
    if _QUESTION.search(words):
        yield "other"
    if previous is None and _AGE.search(words):
        yield "complaint" if _VISIT.search(words) else "basic" if len(words.split()) < 8 else "history"
    if not examined and _ARRIVAL.search(words):
        yield "complaint"
    past, vitals = _PAST.search(words), _VITALS.search(words)
    test = _first_test(words)
    if exam := _EXAMINATION.search(words):
        if test and not (findings and exam.start() < test[0]):
            yield test[1]
        if vitals and not findings:
            yield "vitals"
        if findings or not past:
            yield "examination"
    if vitals and not (past and not examined):
        yield "examination" if findings and _APPEARANCE.search(words) else "vitals"
    if test and not (past and not examined):
        yield test[1]
    if past:
        yield "history"
    if _COURSE.search(words) and (examined or not findings):
        yield "other"
    if (previous == "examination" and sentence.concepts) or (findings and previous == "vitals"):
        yield "examination"
    if findings and previous not in _TESTS and _APPEARANCE.search(words):
        yield "examination"
    if previous in _TESTS:
        yield str(previous)
    yield "other" if previous in ("other", "examination") and examined else "history"


def _first_test(words: str) -> tuple[int, str] | None:
    """Where the sentence first names a study, and the section of that study."""
    cues = ((_DIAGNOSTIC, "diagnostic"), (_LABORATORY, "laboratory"), (_UNIT, "laboratory"))
    return min(((match.start(), name) for cue, name in cues if (match := cue.search(words))), default=None)
