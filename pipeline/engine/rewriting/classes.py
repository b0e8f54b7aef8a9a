"""The coordinator classes, grouped by how they are rewritten."""

from pipeline.engine.english import words

CLAUSES = words("CCV CMV5 CMV6 CMM2")
PREDICATES = words("CMV1 CLV CMV2 CMV3 CMV4")
VERB_LEFT_OUT = words("CMV2 CMV3 CMV4")
NOUNS = words("CMN1 CLN CIN CMN3")
SHARING_NOUNS = words("CLN CIN")  # they share a determiner or adjective
MODIFIERS = words("CLA CMN2 CPA")  # they share a head on their right
